import { connect, type Connection } from './connection.js';
import { COMMAND_TIMEOUT_MS } from './store.js';

/** Gets each message, and undefined when some may have been missed. Must not throw. */
export type Listener = (message: string | undefined) => void;

interface Subscription {
  listeners: Set<Listener>;
  confirmed: Promise<unknown>;
}

/** One connection for all of a process's subscriptions. Messages only make things sooner, so it never fails. */
export class Subscriber {
  private readonly redis: Connection;
  private readonly subscriptions = new Map<string, Subscription>();

  constructor(url: string) {
    const options = { commandTimeout: COMMAND_TIMEOUT_MS, maxRetriesPerRequest: null };
    // A cluster has a socket apart for subscriptions, which a ping would not go through.
    this.redis = connect(url, options, (redis) => redis.subscribe('baton:probe'));
    this.redis.on('message', (channel: string, message: string) => this.tell(channel, message));
    this.redis.on('ready', () => {
      for (const channel of this.subscriptions.keys()) void this.subscribe(channel).then(() => this.tell(channel));
    });
  }

  /** Resolves once Redis has confirmed it, or has failed to. */
  async listen(channel: string, listener: Listener): Promise<void> {
    const subscription = this.subscriptions.get(channel) ?? {
      listeners: new Set(),
      confirmed: this.subscribe(channel),
    };
    this.subscriptions.set(channel, subscription);
    subscription.listeners.add(listener);
    await subscription.confirmed;
  }

  leave(channel: string, listener: Listener): void {
    const listeners = this.subscriptions.get(channel)?.listeners;
    if (!listeners?.delete(listener) || listeners.size > 0) return;
    this.subscriptions.delete(channel);
    this.redis.unsubscribe(channel).catch(() => {});
  }

  close(): void {
    this.redis.disconnect();
  }

  private subscribe(channel: string): Promise<unknown> {
    return this.redis.subscribe(channel).catch(() => {});
  }

  private tell(channel: string, message?: string): void {
    for (const listener of this.subscriptions.get(channel)?.listeners ?? []) listener(message);
  }
}
