import { openSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { ReadStream } from 'node:tty';

/** Long enough for a terminal to hand over what it holds. */
const TYPE_AHEAD_MS = 50;

/** Lines from the user. It is opened only when a run asks for one, so other runs never touch stdin. */
export class Keyboard {
  private readonly input: NodeJS.ReadStream | ReadStream;
  private readonly lines: string[] = [];
  private ended: boolean;
  private wake = (): void => {};

  constructor() {
    // If stdin carried the run's input, the user may still be at the terminal.
    this.input = (process.stdin.readableEnded && process.stderr.isTTY && openTerminal()) || process.stdin;
    this.ended = this.input.readableEnded;
    createInterface({ input: this.input, terminal: false })
      .on('line', (line) => {
        this.lines.push(line);
        this.wake();
      })
      .on('close', () => {
        this.ended = true;
        this.wake();
      });
  }

  get echoes(): boolean {
    return this.input.isTTY === true;
  }

  /** What was typed before a request was shown is no answer to it. Lines from a pipe are meant to wait. */
  async forgetTypeAhead(): Promise<void> {
    if (!this.echoes) return;
    await sleep(TYPE_AHEAD_MS);
    this.lines.length = 0;
  }

  /** Undefined at the end of the input, or when the signal aborts. */
  async line(signal: AbortSignal): Promise<string | undefined> {
    signal.addEventListener('abort', () => this.wake(), { once: true });
    while (this.lines.length === 0 && !this.ended && !signal.aborted) {
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
    return signal.aborted ? undefined : this.lines.shift();
  }

  close(): void {
    this.input.destroy();
  }
}

function openTerminal(): ReadStream | undefined {
  try {
    return new ReadStream(openSync('/dev/tty', 'r'));
  } catch {
    return undefined;
  }
}
