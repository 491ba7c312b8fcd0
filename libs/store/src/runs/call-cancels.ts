import { hash } from 'node:crypto';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { CHANNELS, shardOfTenant, shardPrefix } from '../keys.js';
import { Store } from '../store.js';
import { Subscriber } from '../subscriber.js';

/** A call as its client knows it: by an id that is unique only within the client's own session. */
export interface ClientCall {
  tenant: string;
  user: string;
  session: string;
  id: string | number;
}

const KEEP_MS = 30_000;
const RECHECK_MS = 1000;

function keyOf({ tenant, user, session, id }: ClientCall): string {
  const digest = hash('sha256', JSON.stringify([tenant, user, session, id]), 'base64url');
  return `${shardPrefix(shardOfTenant(tenant))}call-cancel:${digest}`;
}

/** Carries a cancel to the gateway that holds the call. It is kept for a while, since it may overtake its call. */
@Injectable()
export class CallCancels implements OnModuleInit {
  private readonly watchers = new Map<string, () => void>();

  constructor(
    private readonly store: Store,
    private readonly subscriber: Subscriber,
  ) {}

  onModuleInit(): void {
    void this.subscriber.listen(CHANNELS.callCancels, (key = '') => this.watchers.get(key)?.());
  }

  async send(call: ClientCall): Promise<void> {
    const key = keyOf(call);
    // A full Redis refuses the key, but still passes the message on.
    await this.store
      .query((redis) => redis.set(key, 1, 'PX', KEEP_MS))
      .finally(() => this.store.query((redis) => redis.publish(CHANNELS.callCancels, key)));
  }

  /** Calls `onCancel`, perhaps more than once, when the call is cancelled. The returned function ends the watch. */
  watch(call: ClientCall, onCancel: () => void): () => void {
    const key = keyOf(call);
    const take = (): Promise<unknown> => this.store.query((redis) => redis.getdel(key)).catch(() => null);
    const look = (): void => void take().then((isCancelled) => isCancelled && onCancel());
    const timer = setInterval(look, RECHECK_MS);
    this.watchers.set(key, () => void take().then(onCancel));
    look();
    return () => {
      clearInterval(timer);
      this.watchers.delete(key);
    };
  }
}
