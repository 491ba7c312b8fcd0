import { type CustomTransportStrategy, type MessageHandler, Server } from '@nestjs/microservices';
import { Worker } from 'bullmq';
import { isObservable, lastValueFrom } from 'rxjs';
import { type QueueName, QUEUES } from '#core/jobs';
import { Bell } from '#service/bell';
import { log } from '#service/log';
import type { Connection } from '#store/connection';
import { connectQueues, type JobPayload, laneName, queueOptions } from './queue-options.js';

/** A BullMQ worker fetches one job at a time, and each fetch waits for the disk. So several share a queue's slots. */
const LANES = 4;

/** Nest's server for the queues. A handler's pattern is the name of its queue. */
export class JobServer extends Server implements CustomTransportStrategy {
  private readonly workers: Worker<JobPayload>[] = [];
  private readonly idle = new Bell();
  private connection?: Connection;
  private open = 0;

  /** `concurrency` holds for each queue. */
  constructor(
    private readonly url: string,
    private readonly concurrency: number,
  ) {
    super();
  }

  listen(callback: () => void): void {
    for (const [pattern, handler] of this.getHandlers()) {
      const name = QUEUES.find((queue) => queue === pattern);
      if (!name || handler.next) throw new Error(`"${pattern}" must be a queue, and have exactly one handler.`);
      for (let lane = 0; lane < Math.min(LANES, this.concurrency); lane++) {
        this.workers.push(this.work(name, handler, lane));
      }
    }
    callback();
  }

  /** Begins to take jobs. Call it after `listen`, once the store is open. */
  start(): void {
    for (const worker of this.workers) worker.run().catch((err) => log.error({ err }, 'A queue is no longer served'));
  }

  /** Takes no more jobs, and waits for the open ones for at most this long. */
  async drain(ms: number): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.pause(true)));
    const end = Date.now() + ms;
    while (this.open > 0 && Date.now() < end) await this.idle.wait(end - Date.now());
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.splice(0).map((worker) => worker.close(true)));
    this.connection?.disconnect();
  }

  on(): never {
    throw new Error('The job server has no events.');
  }

  unwrap<T>(): T {
    return this.workers as T;
  }

  private work(name: QueueName, handler: MessageHandler, lane: number): Worker<JobPayload> {
    return new Worker<JobPayload>(name, ({ data }) => this.handle(handler, data), {
      ...queueOptions(name, (this.connection ??= connectQueues(this.url))),
      autorun: false,
      name: laneName(lane),
      concurrency: Math.ceil((this.concurrency - lane) / LANES),
      skipStalledCheck: lane > 0,
      runRetryDelay: 500,
      // A frozen worker can swallow the signal that a job is there. The others then look after this many seconds.
      drainDelay: 3,
    }).on('error', (err) => log.debug({ err, queue: name }, 'Queue error'));
  }

  /** Nest's own `handleEvent` would resolve before the handler has ended. */
  private async handle(handler: MessageHandler, payload: JobPayload): Promise<void> {
    this.open++;
    try {
      const result = await handler(payload);
      if (isObservable(result)) await lastValueFrom(result, { defaultValue: undefined });
    } finally {
      if (--this.open === 0) this.idle.ring();
    }
  }
}
