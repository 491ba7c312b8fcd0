import { Injectable } from '@nestjs/common';
import type { QueueState } from '#core/api/admin';
import { type QueueName, QUEUES } from '#core/jobs';
import { inTime } from '#runtime/telemetry/in-time';
import { Store } from '#store/store';
import { JobClient } from '#transport/job-client';
import { laneName } from '#transport/queue-options';

@Injectable()
export class QueuesService {
  constructor(
    private readonly jobs: JobClient,
    private readonly store: Store,
  ) {}

  states(): Promise<QueueState[]> {
    return inTime(this.store, () => Promise.all(QUEUES.map((name) => this.stateOf(name))));
  }

  private async stateOf(name: QueueName): Promise<QueueState> {
    const queue = this.jobs.queue(name);
    const [waiting, active, [oldest], workers] = await Promise.all([
      queue.getWaitingCount(),
      queue.getActiveCount(),
      queue.getWaiting(0, 0),
      queue.getWorkers().then((all) => all.filter(({ rawname }) => rawname?.endsWith(laneName(0))).length),
    ]);
    return { name, waiting, active, oldestWaitMs: oldest ? Math.max(0, Date.now() - oldest.timestamp) : 0, workers };
  }
}
