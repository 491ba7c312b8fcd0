// Boots any set of services as one Nest application.
import 'reflect-metadata';
import { setFlagsFromString } from 'node:v8';
import { type DynamicModule, type INestApplicationContext, Module, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { BatonError } from '#core/errors';
import type { Settings } from '#core/settings';
import { BaseModule } from '#runtime/base.module';
import { nestLog } from '#runtime/nest-log';
import { TelemetryModule } from '#runtime/telemetry/telemetry.module';
import type { Environment } from '#service/environment';
import { Lifetime } from '#service/lifetime';
import { log } from '#service/log';
import { admit } from '#store/admission';
import { Store } from '#store/store';
import { JobServer } from '#transport/job-server';
import { type Service, SERVICES } from './services.js';
import { exitWhenWritten } from './terminal/exit.js';

export interface RunningServices {
  /** The gateway's, if it is among them. */
  url?: string;
  /** Lets open turns end for as long as the drain may take, and hands the rest back. */
  stop(): Promise<void>;
}

const HAND_BACK_MS = 2000;
const OPTIONS = { logger: nestLog, abortOnError: false };

/** A process loads only what it serves. */
const MODULES: Record<Service, () => Promise<Type>> = {
  gateway: async () => (await import('../../gateway/src/gateway.module.js')).GatewayModule,
  coordinator: async () => (await import('../../coordinator/src/coordinator.module.js')).CoordinatorModule,
  worker: async () => (await import('../../worker/src/worker.module.js')).WorkerModule,
  'mail-router': async () => (await import('../../mail-router/src/mail-router.module.js')).MailRouterModule,
  'flow-trigger': async () => (await import('../../flow-trigger/src/flow-trigger.module.js')).FlowTriggerModule,
};

@Module({})
class RootModule {}

interface Application {
  app: INestApplicationContext;
  /** Gives the gateway's URL, if there is one. */
  listen(): Promise<string | undefined>;
}

async function withGateway(root: DynamicModule, jobs: JobServer, { host, port }: Environment): Promise<Application> {
  const { createAdapter, prepareGateway } = await import('../../gateway/src/http/server.js');
  const options = { ...OPTIONS, bodyParser: false };
  const app = await NestFactory.create<NestFastifyApplication>(root, createAdapter(), options);
  prepareGateway(app);
  app.connectMicroservice({ strategy: jobs });
  const listen = async (): Promise<string> => {
    await app.listen({ host, port, backlog: 4096 }).catch(({ code, message }: NodeJS.ErrnoException) => {
      const why = code === 'EADDRINUSE' ? 'it is in use' : message;
      throw new BatonError('cannot_listen', `Cannot listen on ${host}:${port}: ${why}. Set BATON_HOST or BATON_PORT.`);
    });
    await app.startAllMicroservices();
    return app.getUrl();
  };
  return { app, listen };
}

async function withoutGateway(root: DynamicModule, jobs: JobServer): Promise<Application> {
  const app = await NestFactory.createMicroservice(root, { ...OPTIONS, strategy: jobs });
  return { app, listen: () => app.listen().then(() => undefined) };
}

function exitUnfit({ message }: BatonError): void {
  log.error(message);
  void exitWhenWritten(1);
}

/** Resolves once Redis is there, however long that takes. The gateway answers from the start. */
export async function startServices(
  names: readonly (Service | 'all')[],
  environment: Environment,
  settings: Settings,
): Promise<RunningServices> {
  log.level = environment.logLevel;
  // On a large machine V8 lets the heap grow to four times what is live, which is most of a busy service's memory.
  setFlagsFromString('--heap-growing-percent=40');
  const services = SERVICES.filter((service) => names.includes(service) || names.includes('all'));
  const modules = await Promise.all(services.map((service) => MODULES[service]()));
  const shared = [BaseModule.of(environment, settings), TelemetryModule.of(services)];
  const root = { module: RootModule, imports: [...shared, ...modules] };
  const jobs = new JobServer(environment.redisUrl, environment.concurrency);
  const { app, listen } = await (services.includes('gateway') ? withGateway : withoutGateway)(root, jobs, environment);
  const lifetime = app.get(Lifetime);

  const stop = async (): Promise<void> => {
    lifetime.beginDrain();
    await jobs.drain(environment.drainMs);
    lifetime.endDrain();
    await jobs.drain(HAND_BACK_MS);
    await app.close();
  };
  try {
    const [url] = await Promise.all([listen(), admit(app.get(Store), environment.checkDurability, exitUnfit)]);
    jobs.start();
    log.info({ services, url }, 'Ready');
    return { url, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
