import { readFile } from 'node:fs/promises';
import { Controller, Get, type Type } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { Access } from '../http/access.js';
import { DOCS_FOLDER } from './docs-page.js';
import { documentOf } from './document.js';
import { routesOf } from './routes.js';

@Controller()
export class DescriptionController {
  private document?: Record<string, unknown>;

  constructor(private readonly discovery: DiscoveryService) {}

  /** Describes every route, in OpenAPI 3.1. */
  @Get('openapi.json')
  @Access('public')
  async get(): Promise<Record<string, unknown>> {
    return (this.document ??= documentOf(
      this.discovery.getControllers().flatMap(({ metatype }) => routesOf(metatype as Type)),
      JSON.parse(await readFile(new URL('types.json', DOCS_FOLDER), 'utf8')),
    ));
  }
}
