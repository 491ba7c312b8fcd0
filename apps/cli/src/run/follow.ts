import { type BatonClient, BatonError, type Run } from '#client/index';
import { reportError } from '../terminal/report-error.js';
import { print, say } from '../terminal/say.js';
import { harmless, paint } from '../terminal/text.js';
import { summary } from './describe.js';
import { Prompter } from './prompter.js';
import { openView } from './view.js';

/** Shows a run until it ends, and gives it as it ended. When `interrupted` aborts, the run is cancelled. */
export async function followRun(client: BatonClient, run: Run, interrupted: AbortSignal, quiet = false): Promise<Run> {
  const view = await openView(run, quiet);
  const prompter = new Prompter(client, view);
  const gaveUp = new AbortController();
  const cancel = (): void => void client.runs.cancel(run.id).catch((error: unknown) => gaveUp.abort(error));
  if (interrupted.aborted) cancel();
  interrupted.addEventListener('abort', cancel);

  try {
    for await (const event of client.runs.events(run.id, { signal: gaveUp.signal })) {
      view.show(event);
      prompter.notice(event);
      if (event.type === 'run.ended') return event.data;
    }
    return await client.runs.get(run.id);
  } catch (error) {
    if (!(error instanceof BatonError)) throw error;
    const advice = `Run ${run.id} may still be going on: see \`baton runs\`, or stop it with \`baton cancel ${run.id}\`.`;
    throw new BatonError(error.code, `${error.message}\n${advice}`, error.status);
  } finally {
    interrupted.removeEventListener('abort', cancel);
    await prompter.close();
    view.close();
  }
}

/** The answer goes to stdout, and all else to stderr. */
export function reportEnd(run: Run, quiet = false): void {
  if (!quiet || run.status === 'cancelled') say(paint('dim', summary(run)));
  if (run.status === 'failed' && run.error) reportError(new BatonError(run.error.code, run.error.message));
  if (run.status !== 'completed') return;
  if (!quiet && process.stdout.isTTY) say('');
  const answer = (run.output ?? '').replace(/\n$/, '');
  // A file or another program gets the very text.
  print(process.stdout.isTTY ? harmless(answer) : answer);
}
