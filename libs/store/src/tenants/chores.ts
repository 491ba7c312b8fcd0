import type { Store } from '../store.js';

/** Does a chore to its end, a part at a time. If this process dies first, the rescuer does the rest. */
export async function finishChore(store: Store, shard: number, chore: 'revoke' | 'purge', id: string): Promise<void> {
  let more = true;
  while (more) more = await store.script<boolean>('do-chore', shard, { chore, id });
}
