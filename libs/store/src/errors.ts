import { setTimeout as sleep } from 'node:timers/promises';
import { ReplyError } from 'ioredis';
import { BatonError } from '#core/errors';

const PASSING_REPLY = /\b(LOADING|BUSY|READONLY|CLUSTERDOWN|TRYAGAIN|MASTERDOWN|MISCONF|NOREPLICAS|OOM)\b/;
const RETRY_MS = 250;

/** Redis is away, slow or full. Whether the command took effect is unknown. */
export class StoreUnavailable extends BatonError {
  constructor(reason: string) {
    super('store_unavailable', `Redis is ${reason}. Try again shortly.`, 503);
  }
}

/** Tells a fault that will pass from a fault in a command. */
export function translateRedisError(error: Error): Error {
  if (!(error instanceof ReplyError)) return new StoreUnavailable('not answering');
  const code = PASSING_REPLY.exec((error as Error).message)?.[1];
  if (!code) return error;
  return new StoreUnavailable(code === 'OOM' ? 'full' : `not taking commands (${code})`);
}

/** Repeats an action, which must be safe to repeat, until Redis answers it or the signal aborts. */
export async function untilAnswered<T>(action: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  for (;;) {
    try {
      return await action();
    } catch (error) {
      if (!(error instanceof StoreUnavailable) || signal?.aborted) throw error;
      await sleep(RETRY_MS);
    }
  }
}
