import { Injectable } from '@nestjs/common';
import type { JobRef } from '#core/jobs';
import { Store } from './store.js';

export interface Sweep {
  /** Jobs that have been owed for a while. */
  unclaimed: JobRef[];
  /** How many leases ran out, asks dropped to the background and deadlines passed. */
  fired: { lease?: number; ask?: number; timeout?: number };
  nextInMs: number | null;
}

/** Each shard's set of what is due. */
@Injectable()
export class DueStore {
  constructor(private readonly store: Store) {}

  /** After an outage, a lease that has run out gets `graceMs` more. */
  sweep(shard: number, graceMs: number): Promise<Sweep> {
    const isFresh = Date.now() - (this.store.usableSince ?? 0) < graceMs;
    return this.store.script('sweep', shard, { graceMs, isFresh });
  }

  /** Owes new jobs in place of these. Gives how many were still needed. */
  rewake(shard: number, jobs: JobRef[]): Promise<number> {
    return this.store.script('rewake', shard, { jobs });
  }
}
