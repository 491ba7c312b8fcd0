import { constants } from 'node:os';

/** npm passes on a Ctrl-C that the terminal has already sent, so one press can arrive twice. */
const ECHO_MS = 500;

/** Aborts at the first of these signals, with the exit status that goes with it. A second one ends the process. */
export function interruption(...signals: NodeJS.Signals[]): AbortSignal {
  const controller = new AbortController();
  let firstAt: number | undefined;
  for (const signal of signals) {
    const status = 128 + constants.signals[signal];
    process.on(signal, () => {
      firstAt ??= performance.now();
      if (performance.now() - firstAt > ECHO_MS) process.exit(status);
      controller.abort(status);
    });
  }
  return controller.signal;
}
