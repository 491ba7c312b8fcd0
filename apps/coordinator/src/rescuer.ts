import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { type JobRef, QUEUES } from '#core/jobs';
import { renewalMs } from '#runtime/leases';
import { observer } from '#runtime/telemetry/observer';
import type { Environment } from '#service/environment';
import { Lifetime } from '#service/lifetime';
import { log } from '#service/log';
import { repeat } from '#service/repeat';
import { ENVIRONMENT } from '#service/tokens';
import { DueStore } from '#store/due-store';
import { StoreUnavailable } from '#store/errors';
import { SHARDS } from '#store/keys';
import { JobClient } from '#transport/job-client';

/** Another process may set a deadline at any moment, and each has to fire within a second. */
const LONGEST_PAUSE_MS = 700;
const SHORTEST_PAUSE_MS = 50;
/** The longest that a holder takes to connect again. */
const RECONNECT_MS = 1200;

/** Fires what is due, and adds again the jobs that are owed and missing. Any number may run. */
@Injectable()
export class Rescuer implements OnModuleInit {
  private readonly graceMs: number;

  constructor(
    private readonly due: DueStore,
    private readonly jobs: JobClient,
    private readonly lifetime: Lifetime,
    @Inject(ENVIRONMENT) { leaseMs }: Environment,
  ) {
    this.graceMs = RECONNECT_MS + renewalMs(leaseMs);
  }

  onModuleInit(): void {
    void repeat(() => this.pass(), this.lifetime.overdue);
  }

  /** Gives the pause before the next pass. */
  async pass(): Promise<number> {
    return Math.min(...(await Promise.all(SHARDS.map((shard) => this.sweep(shard)))));
  }

  private async sweep(shard: number): Promise<number> {
    try {
      const { unclaimed, fired, nextInMs } = await this.due.sweep(shard, this.graceMs);
      observer.sweep(fired);
      if (fired.lease) log.warn({ count: fired.lease }, 'Took over turns whose holders had gone silent');
      // Not awaited: the queues may be on another node, and deadlines must not wait for it.
      if (unclaimed.length > 0) this.replaceMissing(shard, unclaimed).catch(report);
      if (nextInMs === 0) return 0;
      return Math.max(SHORTEST_PAUSE_MS, Math.min(nextInMs ?? Infinity, LONGEST_PAUSE_MS));
    } catch (error) {
      report(error);
      return LONGEST_PAUSE_MS;
    }
  }

  private async replaceMissing(shard: number, unclaimed: JobRef[]): Promise<void> {
    for (const queue of QUEUES) {
      const owed = unclaimed.filter((job) => job.queue === queue);
      const missing = owed.length > 0 ? await this.jobs.missing(queue, owed) : [];
      const count = missing.length > 0 ? await this.due.rewake(shard, missing) : 0;
      observer.jobsAddedAgain(count);
      if (count > 0) log.warn({ queue, count }, 'Added jobs again that had gone missing');
    }
  }
}

function report(error: unknown): void {
  if (!(error instanceof StoreUnavailable)) log.error({ err: error }, 'The rescuer failed');
}
