import type { LiveEvent } from '#core/api/events';
import { delta, type Step } from '#store/sessions/steps';

/** Text that comes faster than this is sent together. */
const GAP_MS = 30;

/** Passes a model's text on as it arrives, if anyone listens. What came before they did is sent with the next piece. */
export class LiveText {
  private unsent = '';
  private pause?: NodeJS.Timeout;

  constructor(
    private readonly session: string,
    private readonly isLive: () => boolean,
    private readonly publish: (event: LiveEvent) => void,
  ) {}

  readonly add = (text: string): void => {
    this.unsent += text;
    if (!this.pause) this.send();
  };

  /** Takes back whatever an earlier holder of the session has sent. */
  reset(): void {
    if (this.isLive()) this.publish(this.resetEvent());
  }

  /** Gives the last event as a step, so that it arrives before what the commit stores. */
  end(isKept: boolean): Step[] {
    clearTimeout(this.pause);
    if (!this.isLive() || (isKept && !this.unsent)) return [];
    return [delta(isKept ? this.take() : this.resetEvent())];
  }

  private send(): void {
    this.pause = undefined;
    if (!this.unsent || !this.isLive()) return;
    this.publish(this.take());
    this.pause = setTimeout(() => this.send(), GAP_MS);
  }

  private take(): LiveEvent {
    const text = this.unsent;
    this.unsent = '';
    return { type: 'delta', data: { session: this.session, text } };
  }

  private resetEvent(): LiveEvent {
    return { type: 'delta.reset', data: { session: this.session } };
  }
}
