import fastifyCors from '@fastify/cors';
import { Inject, Module, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import type { Settings } from '#core/settings';
import { SETTINGS } from '#service/tokens';

const PREFLIGHT_SECONDS = 600;

/** Lets pages on `corsOrigins` call the gateway with a key of their own. Cookies are never allowed. */
@Module({})
export class CorsModule implements OnModuleInit {
  constructor(
    private readonly host: HttpAdapterHost,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  onModuleInit(): void {
    const { corsOrigins } = this.settings;
    if (corsOrigins.length === 0) return;
    void this.host.httpAdapter.getInstance<FastifyInstance>().register(fastifyCors, {
      origin: [...corsOrigins],
      methods: ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'],
      exposedHeaders: ['etag', 'location', 'retry-after', 'x-request-id', 'mcp-session-id'],
      maxAge: PREFLIGHT_SECONDS,
    });
  }
}
