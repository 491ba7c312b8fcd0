import { Module, type OnApplicationBootstrap } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { observer } from '#runtime/telemetry/observer';
import { BacklogStore } from '#store/backlog-store';
import { QueuesModule } from '../queues/queues.module.js';
import { HealthController } from './health.controller.js';
import { StoreGauges } from './store-gauges.js';

/** The gateway's part in health, metrics and traces. */
@Module({ imports: [QueuesModule], controllers: [HealthController], providers: [StoreGauges, BacklogStore] })
export class HealthModule implements OnApplicationBootstrap {
  constructor(private readonly host: HttpAdapterHost) {}

  /** A run joins the trace of the request that starts it, whichever route that came by. */
  onApplicationBootstrap(): void {
    const { tracer } = observer;
    if (!tracer) return;
    this.host.httpAdapter.getInstance<FastifyInstance>().addHook('preHandler', ({ headers }, _reply, next) => {
      tracer.incoming.run(String(headers.traceparent ?? ''), next);
    });
  }
}
