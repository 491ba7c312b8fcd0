/** Wakes one waiter. A ring while no one waits is kept, so none is lost between two waits. */
export class Bell {
  private hasRung = false;
  private wake?: (hasRung: boolean) => void;

  readonly ring = (): void => {
    if (this.wake) this.wake(true);
    else this.hasRung = true;
  };

  /** False if the time has passed first. */
  wait(ms?: number): Promise<boolean> {
    if (this.hasRung) {
      this.hasRung = false;
      return Promise.resolve(true);
    }
    return new Promise((resolve) => {
      const timer = ms === undefined ? undefined : setTimeout(() => this.wake?.(false), ms);
      this.wake = (hasRung) => {
        clearTimeout(timer);
        this.wake = undefined;
        resolve(hasRung);
      };
    });
  }

  /** Rings when one of the signals aborts, until the returned function is called. */
  ringOnAbort(...signals: AbortSignal[]): () => void {
    for (const signal of signals) signal.addEventListener('abort', this.ring);
    return () => signals.forEach((signal) => signal.removeEventListener('abort', this.ring));
  }
}
