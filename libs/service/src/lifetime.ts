import { setMaxListeners } from 'node:events';

/** The stages in which a service stops. */
export class Lifetime {
  private readonly stop = new AbortController();
  private readonly cutOff = new AbortController();

  /** Take no new work, and let waiting clients go. */
  readonly stopping: AbortSignal = this.stop.signal;
  /** Hand back what is still open. */
  readonly overdue: AbortSignal = this.cutOff.signal;

  constructor() {
    setMaxListeners(0, this.stopping, this.overdue);
  }

  beginDrain(): void {
    this.stop.abort();
  }

  endDrain(): void {
    this.cutOff.abort();
  }
}
