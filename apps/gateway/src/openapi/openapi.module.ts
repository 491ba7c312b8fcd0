import { Module, type OnModuleInit } from '@nestjs/common';
import { DiscoveryModule, HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { DescriptionController } from './description.controller.js';
import { docsPage } from './docs-page.js';

@Module({ imports: [DiscoveryModule], controllers: [DescriptionController] })
export class OpenApiModule implements OnModuleInit {
  constructor(private readonly host: HttpAdapterHost) {}

  onModuleInit(): void {
    void this.host.httpAdapter.getInstance<FastifyInstance>().register(docsPage);
  }
}
