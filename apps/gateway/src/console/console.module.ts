import { createRequire } from 'node:module';
import path from 'node:path';
import fastifyStatic from '@fastify/static';
import { Module, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';

const BUILT = path.join(createRequire(import.meta.url).resolve('baton-agents/package.json'), '../dist/apps/console');

/** The page shows what models wrote and holds a key, so it runs only its own code and talks only to this gateway. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "font-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
];

const HEADERS = {
  'content-security-policy': POLICY.join('; '),
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

async function serveConsole(scope: FastifyInstance): Promise<void> {
  scope.addHook('onRoute', (route) => {
    route.config = { ...route.config, access: 'public' };
  });
  // An asset's name holds a hash of its content. The page that names them is checked at every visit.
  await scope.register(fastifyStatic, {
    root: path.join(BUILT, 'assets'),
    prefix: '/assets/',
    index: false,
    maxAge: '1y',
    immutable: true,
    suppressWarning: true,
    setHeaders: (reply) => void reply.headers(HEADERS),
  });
  scope.get('/', (_request, reply) => reply.sendFile('index.html', BUILT, { maxAge: 0, immutable: false }));
}

/** Serves the built web console at `/`. */
@Module({})
export class ConsoleModule implements OnModuleInit {
  constructor(private readonly host: HttpAdapterHost) {}

  onModuleInit(): void {
    void this.host.httpAdapter.getInstance<FastifyInstance>().register(serveConsole);
  }
}
