import { createBullBoard } from '@bull-board/api';
import { BullMQAdapter } from '@bull-board/api/bullMQAdapter';
import { FastifyAdapter } from '@bull-board/fastify';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';
import { QUEUES } from '#core/jobs';
import { inTime } from '#runtime/telemetry/in-time';
import { Store } from '#store/store';
import { JobClient } from '#transport/job-client';
import { sendProblem } from '../http/problems.js';
import { DASHBOARD_PATH, DashboardDoor } from './dashboard-door.js';

/** Job names hold what tenants named their agents, so the page runs only its own code and talks only to this gateway. */
const POLICY = [
  "default-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "base-uri 'self'",
  "form-action 'none'",
  "frame-ancestors 'none'",
];

const HEADERS = {
  'content-security-policy': POLICY.join('; '),
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

/** Bull Board's page asks Google for a font. */
const OUTSIDE_LINK = /<link href="https:[^>]*>/g;

/** Bull Board, as a Fastify plugin. */
@Injectable()
export class Dashboard {
  constructor(
    private readonly door: DashboardDoor,
    private readonly jobs: JobClient,
    private readonly store: Store,
  ) {}

  readonly plugin = async (scope: FastifyInstance): Promise<void> => {
    // The door stands in for the gateway's own check, which knows only keys.
    scope.addHook('onRoute', (route) => {
      route.config = { ...route.config, access: 'public' };
    });
    scope.get('/enter', this.door.enter.bind(this.door));
    await scope.register((inside) => this.serveBoard(inside));
  };

  private async serveBoard(scope: FastifyInstance): Promise<void> {
    scope.addHook('onRequest', (request, reply, next) => {
      reply.headers(HEADERS);
      this.door
        .admit(request)
        // Or a click while Redis is away would hang, and take effect later.
        .then(() => inTime(this.store, (redis) => redis.ping()))
        .then(
          () => next(),
          (error: unknown) => sendProblem(reply, error),
        );
    });
    scope.addHook('onSend', async (_request, reply, body) => {
      const isPage = typeof body === 'string' && String(reply.getHeader('content-type')).startsWith('text/html');
      return isPage ? body.replace(OUTSIDE_LINK, '') : body;
    });

    const serverAdapter = new FastifyAdapter().setBasePath(DASHBOARD_PATH);
    createBullBoard({
      serverAdapter,
      queues: QUEUES.map((name) => new BullMQAdapter(this.jobs.queue(name))),
      options: { uiConfig: { boardTitle: 'Baton queues', hideDocsLink: true } },
    });
    await scope.register(serverAdapter.registerPlugin());
  }
}
