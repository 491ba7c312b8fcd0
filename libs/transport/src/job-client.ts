import { ClientProxy, type ReadPacket } from '@nestjs/microservices';
import { Queue } from 'bullmq';
import type { Job, JobRef, QueueName } from '#core/jobs';
import { log } from '#service/log';
import type { Connection } from '#store/connection';
import { jobIdOf, type JobPayload, queueOptions, wakeOf } from './queue-options.js';

/** Ended jobs are kept only for the dashboard. */
const KEPT_JOBS = 100;
/** Several processes add jobs, so a queue is only roughly in the order in which they became owed. */
const DISORDER_MICROSECONDS = 1_000_000;

interface Batch {
  jobs: Job[];
  added: Promise<unknown>;
}

/** Nest's client for the queues: `emit(queue, job)`. What is emitted in one tick is added in one call. */
export class JobClient extends ClientProxy {
  private readonly queues = new Map<QueueName, Queue<JobPayload>>();
  private readonly batches = new Map<QueueName, Batch>();

  constructor(private readonly connection: Connection) {
    super();
  }

  queue(name: QueueName): Queue<JobPayload> {
    let queue = this.queues.get(name);
    if (!queue) {
      queue = new Queue(name, {
        ...queueOptions(name, this.connection),
        defaultJobOptions: { removeOnComplete: KEPT_JOBS, removeOnFail: KEPT_JOBS },
        streams: { events: { maxLen: KEPT_JOBS } },
      });
      queue.on('error', (err) => log.debug({ err, queue: name }, 'Queue error'));
      this.queues.set(name, queue);
    }
    return queue;
  }

  /**
   * Those of one queue's unclaimed jobs that the queue has gone past. Only its head is read, so a backlog costs nothing.
   * A job that was lost from the middle of a backlog shows when it would have had its turn.
   */
  async missing(name: QueueName, jobs: JobRef[]): Promise<JobRef[]> {
    const [head] = await this.queue(name).getWaiting(0, 0);
    const reached = wakeOf(head?.id) - DISORDER_MICROSECONDS;
    return jobs.filter(({ wake }) => Number(wake) < reached);
  }

  async connect(): Promise<void> {}

  unwrap<T>(): T {
    return this.connection as T;
  }

  async close(): Promise<void> {
    await Promise.all([...this.queues.values()].map((queue) => queue.close()));
  }

  protected publish(): never {
    throw new Error('A job has no reply. Its Result is routed through the store.');
  }

  protected dispatchEvent<T>({ pattern, data }: ReadPacket<Job>): Promise<T> {
    let batch = this.batches.get(pattern);
    if (!batch) {
      const jobs: Job[] = [];
      const added = new Promise((resolve) => process.nextTick(resolve)).then(() => this.add(pattern, jobs));
      this.batches.set(pattern, (batch = { jobs, added }));
    }
    batch.jobs.push(data);
    return batch.added as Promise<T>;
  }

  private async add(name: QueueName, jobs: Job[]): Promise<void> {
    this.batches.delete(name);
    try {
      await this.queue(name).addBulk(
        jobs.map((job) => ({
          name: `${job.agent} · ${job.run}`,
          data: { session: job.session },
          opts: { jobId: jobIdOf(job) },
        })),
      );
    } catch (err) {
      log.warn({ err, queue: name }, 'Jobs could not be added; the rescuer will add them');
    }
  }
}
