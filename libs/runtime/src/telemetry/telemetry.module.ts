import type { Server } from 'node:http';
import { type DynamicModule, Inject, Module, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import type { Settings } from '#core/settings';
import type { Environment } from '#service/environment';
import { ENVIRONMENT, SETTINGS } from '#service/tokens';
import { Monitor } from './monitor.js';
import { observer } from './observer.js';
import { startOpsServer } from './ops-server.js';
import { loadTracer } from './tracing.js';

const SERVICE_NAME = Symbol('service name');

/** Health, metrics and traces, for every service. */
@Module({})
export class TelemetryModule implements OnModuleInit, OnApplicationShutdown {
  private opsServer?: Server;

  constructor(
    private readonly monitor: Monitor,
    @Inject(SERVICE_NAME) private readonly serviceName: string,
    @Inject(ENVIRONMENT) private readonly environment: Environment,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  static of(services: readonly string[]): DynamicModule {
    const name = { provide: SERVICE_NAME, useValue: services.length === 1 ? `baton-${services[0]}` : 'baton' };
    return { module: TelemetryModule, global: true, providers: [Monitor, name], exports: [Monitor] };
  }

  async onModuleInit(): Promise<void> {
    const { host, opsPort, defaultModel, variables } = this.environment;
    observer.knownModels = new Set([...Object.keys(this.settings.models), defaultModel]);
    observer.tracer = await loadTracer(variables, this.serviceName);
    if (opsPort !== undefined) this.opsServer = await startOpsServer(this.monitor, host, opsPort);
  }

  async onApplicationShutdown(): Promise<void> {
    this.opsServer?.close().closeAllConnections();
    await observer.tracer?.close();
  }
}
