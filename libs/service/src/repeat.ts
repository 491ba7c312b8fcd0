import { Bell } from './bell.js';

/** Runs a duty again and again until the signal aborts. Each pass gives the pause before the next, and must not throw. */
export async function repeat(pass: () => Promise<number>, signal: AbortSignal): Promise<void> {
  const bell = new Bell();
  bell.ringOnAbort(signal);
  while (!signal.aborted) await bell.wait(await pass());
}
