const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;

/** Growing, jittered pauses between attempts, for a limited time from the first failure. */
export class Backoff {
  private failures = 0;
  private giveUpAt = 0;

  constructor(private readonly patienceMs: number) {}

  /** Gives false, at once, when the time is up. Throws the signal's reason if it aborts. */
  async pause(signal?: AbortSignal): Promise<boolean> {
    if (this.failures === 0) this.giveUpAt = Date.now() + this.patienceMs;
    const leftMs = this.giveUpAt - Date.now();
    if (leftMs <= 0) return false;
    const pauseMs = Math.min(FIRST_PAUSE_MS * 2 ** this.failures++, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', wake);
        resolve();
      };
      const timer = setTimeout(wake, Math.min(pauseMs, leftMs));
      signal?.addEventListener('abort', wake);
    });
    signal?.throwIfAborted();
    return true;
  }

  reset(): void {
    this.failures = 0;
  }
}
