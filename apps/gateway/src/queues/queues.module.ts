import { Module, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { DASHBOARD_PATH, DashboardDoor } from './dashboard-door.js';
import { Dashboard } from './dashboard.js';
import { QueuesController } from './queues.controller.js';
import { QueuesService } from './queues.service.js';

@Module({
  controllers: [QueuesController],
  providers: [QueuesService, Dashboard, DashboardDoor],
  exports: [QueuesService],
})
export class QueuesModule implements OnModuleInit {
  constructor(
    private readonly host: HttpAdapterHost,
    private readonly dashboard: Dashboard,
  ) {}

  onModuleInit(): void {
    const fastify = this.host.httpAdapter.getInstance<FastifyInstance>();
    void fastify.register(this.dashboard.plugin, { prefix: DASHBOARD_PATH });
  }
}
