import { setTimeout as sleep } from 'node:timers/promises';
import { BatonError } from '#core/errors';
import { log } from '#service/log';
import { checkFitness } from './fitness.js';
import type { Store } from './store.js';

const RETRY_MS = 500;

/**
 * Opens the store each time that its connection comes up, once Redis is found fit. Resolves the first time, however
 * long Redis is away. An unfit Redis rejects it or, later on, calls `onUnfit`.
 */
export function admit(store: Store, checkDurability: boolean, onUnfit: (error: BatonError) => void): Promise<void> {
  const { redis } = store;
  return new Promise((resolve, reject) => {
    let refuse: (error: BatonError) => void = reject;
    let hasWarned = false;

    const warnOnce = (reason: string): void => {
      if (!hasWarned) log.warn({ reason }, 'Redis is away; waiting for it');
      hasWarned = true;
    };

    const inspect = async (): Promise<void> => {
      while (redis.status === 'ready' && store.usableSince === undefined) {
        try {
          await checkFitness(redis, checkDurability);
          if (hasWarned) log.info('Redis is back');
          [store.usableSince, hasWarned, refuse] = [Date.now(), false, onUnfit];
          resolve();
        } catch (error) {
          if (error instanceof BatonError) return refuse(error);
          warnOnce((error as Error).message);
          await sleep(RETRY_MS);
        }
      }
    };

    redis.on('ready', () => void inspect());
    redis.on('reconnecting', () => {
      store.usableSince = undefined;
      warnOnce('the connection was closed');
    });
    redis.on('error', ({ message }: Error) => {
      if (!/WRONGPASS|NOAUTH/.test(message)) return warnOnce(message);
      refuse(new BatonError('unfit_redis', 'Redis refused the user name or password in REDIS_URL.'));
    });
    void inspect();
  });
}
