import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Registry } from 'prom-client';
import { gauge } from '#runtime/telemetry/metrics';
import { Monitor } from '#runtime/telemetry/monitor';
import { BacklogStore } from '#store/backlog-store';
import { QueuesService } from '../queues/queues.service.js';

/** What all processes share. Only gateways report it, so that its cost does not grow with the number of workers. */
@Injectable()
export class StoreGauges implements OnModuleInit {
  constructor(
    private readonly monitor: Monitor,
    private readonly queues: QueuesService,
    private readonly backlog: BacklogStore,
  ) {}

  onModuleInit(): void {
    this.monitor.gaugeReaders.push(
      (scrape) => this.readQueues(scrape),
      (scrape) => this.readBacklog(scrape),
    );
  }

  private async readQueues(scrape: Registry): Promise<void> {
    const states = await this.queues.states();
    const waiting = gauge(scrape, 'queue_waiting_jobs', 'Jobs that wait for a process.', 'queue');
    const active = gauge(scrape, 'queue_active_jobs', 'Jobs that a process has taken.', 'queue');
    const oldest = gauge(scrape, 'queue_oldest_wait_seconds', 'How long the next job has waited.', 'queue');
    const workers = gauge(scrape, 'queue_workers', 'Processes that serve the queue.', 'queue');
    for (const state of states) {
      const labels = { queue: state.name };
      waiting.set(labels, state.waiting);
      active.set(labels, state.active);
      oldest.set(labels, state.oldestWaitMs / 1000);
      workers.set(labels, state.workers);
    }
  }

  private async readBacklog(scrape: Registry): Promise<void> {
    const [counts, mailAgeMs] = await Promise.all([this.backlog.countRuns(), this.backlog.oldestUnreadMs()]);
    const runs = gauge(scrape, 'runs', 'Runs in the store, which keeps ended ones until they expire.', 'status');
    for (const [status, count] of Object.entries(counts)) runs.set({ status }, count);
    gauge(scrape, 'mailbox_oldest_seconds', 'The age of the oldest message that is unread.').set(mailAgeMs / 1000);
  }
}
