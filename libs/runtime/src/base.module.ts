import { type DynamicModule, Module, type OnApplicationShutdown } from '@nestjs/common';
import type { Settings } from '#core/settings';
import type { Environment } from '#service/environment';
import { Lifetime } from '#service/lifetime';
import { ENVIRONMENT, SETTINGS } from '#service/tokens';
import { CatalogReader } from '#store/catalog/catalog-reader';
import type { Connection } from '#store/connection';
import { RunStore } from '#store/runs/run-store';
import { SessionStore } from '#store/sessions/session-store';
import { Store } from '#store/store';
import { Subscriber } from '#store/subscriber';
import { JobClient } from '#transport/job-client';
import { connectQueues } from '#transport/queue-options';

/** What every service has: its settings, and its ways to Redis. */
@Module({})
export class BaseModule implements OnApplicationShutdown {
  constructor(
    private readonly store: Store,
    private readonly subscriber: Subscriber,
    private readonly jobs: JobClient,
  ) {
    store.onJobsOwed = (owed) => owed.forEach((job) => jobs.emit(job.queue, job));
  }

  static of(environment: Environment, settings: Settings): DynamicModule {
    const { redisUrl } = environment;
    const providers = [
      { provide: ENVIRONMENT, useValue: environment },
      { provide: SETTINGS, useValue: settings },
      { provide: Store, useFactory: () => new Store(redisUrl, settings) },
      { provide: Subscriber, useFactory: () => new Subscriber(redisUrl) },
      { provide: JobClient, useFactory: () => new JobClient(connectQueues(redisUrl)) },
      Lifetime,
      CatalogReader,
      RunStore,
      SessionStore,
    ];
    return { module: BaseModule, global: true, providers, exports: providers };
  }

  async onApplicationShutdown(): Promise<void> {
    this.store.close();
    this.subscriber.close();
    await this.jobs.close();
    this.jobs.unwrap<Connection>().disconnect();
  }
}
