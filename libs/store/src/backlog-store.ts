import { Injectable } from '@nestjs/common';
import type { Run } from '#core/api/runs';
import { shardPrefix, SHARDS } from './keys.js';
import { Store } from './store.js';

/** How much work the store holds, over all tenants. */
@Injectable()
export class BacklogStore {
  constructor(private readonly store: Store) {}

  async countRuns(): Promise<Record<Run['status'], number>> {
    const [open = 0, waiting = 0, completed = 0, failed = 0, cancelled = 0] = await Promise.all(
      ['open', 'waiting', 'completed', 'failed', 'cancelled'].map((index) => this.sizeOf(index)),
    );
    return { running: Math.max(0, open - waiting), waiting, completed, failed, cancelled };
  }

  /** The age of the oldest thing in any mailbox, or 0. */
  async oldestUnreadMs(): Promise<number> {
    let ageMs = 0;
    for (const shard of SHARDS) {
      let from: number | null = 0;
      while (from !== null) ({ ageMs, from } = await this.search(shard, from, ageMs));
    }
    return ageMs;
  }

  private search(shard: number, from: number, ageMs: number): Promise<{ ageMs: number; from: number | null }> {
    return this.store.script('read-oldest-unread', shard, { from, ageMs });
  }

  private async sizeOf(index: string): Promise<number> {
    const sizes = await this.store.query((redis) =>
      Promise.all(SHARDS.map((shard) => redis.zcard(`${shardPrefix(shard)}runs:${index}`))),
    );
    return sizes.reduce((sum, size) => sum + size);
  }
}
