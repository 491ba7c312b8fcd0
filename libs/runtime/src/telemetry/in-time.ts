import { setTimeout as sleep } from 'node:timers/promises';
import { StoreUnavailable } from '#store/errors';
import type { Store } from '#store/store';

const PATIENCE_MS = 2000;

/** Fails if Redis is away or silent, also for a read on the queues' connection, which would wait for ever. */
export function inTime<T>(store: Store, read: Parameters<typeof store.query<T>>[0]): Promise<T> {
  const late = sleep(PATIENCE_MS, undefined, { ref: false });
  return Promise.race([store.query(read), late.then(() => Promise.reject(new StoreUnavailable('not answering')))]);
}
