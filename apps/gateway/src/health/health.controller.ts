import { Controller, Get, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Registry } from 'prom-client';
import { Monitor } from '#runtime/telemetry/monitor';
import { Access } from '../http/access.js';
import { Describe } from '../openapi/describe.js';

@Controller()
export class HealthController {
  constructor(private readonly monitor: Monitor) {}

  /** Tells that the process is alive. */
  @Get('healthz')
  @Access('public')
  health(): { status: string } {
    return { status: 'ok' };
  }

  /** Gives 503 while Redis is away or the process drains. */
  @Get('readyz')
  @Access('public')
  async readiness(): Promise<{ status: string }> {
    await this.monitor.requireReady();
    return { status: 'ok' };
  }

  /** Gives the metrics of this process, the queues and the store, for Prometheus. */
  @Get('metrics')
  @Access('operator')
  @Describe({ mediaType: 'text/plain' })
  async metrics(@Res({ passthrough: true }) reply: FastifyReply): Promise<string> {
    const text = await this.monitor.metrics();
    reply.type(Registry.PROMETHEUS_CONTENT_TYPE);
    return text;
  }
}
