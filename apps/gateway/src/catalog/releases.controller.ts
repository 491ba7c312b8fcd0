import { Controller, Get, HttpCode, Param, Post } from '@nestjs/common';
import type { Release } from '#core/api/catalog';
import type { Page } from '#core/api/common';
import { Access, Caller, type Principal } from '../http/access.js';
import { PageFields, QueryOf } from '../http/requests.js';
import { ReleasesService } from './releases.service.js';

@Controller('v1/releases')
export class ReleasesController {
  constructor(private readonly releases: ReleasesService) {}

  /** Lists the releases, newest first. */
  @Get()
  @Access('editor')
  list(@Caller() caller: Principal, @QueryOf(PageFields) query: PageFields): Promise<Page<Release>> {
    return this.releases.list(caller, query);
  }

  /** Reads a release. */
  @Get(':number')
  @Access('editor')
  get(@Caller() caller: Principal, @Param('number') number: string): Promise<Release> {
    return this.releases.get(caller, Number(number));
  }

  /** Makes this release the current one. */
  @Post(':number/rollback')
  @Access('editor')
  @HttpCode(200)
  rollBack(@Caller() caller: Principal, @Param('number') number: string): Promise<Release> {
    return this.releases.rollBack(caller, Number(number));
  }
}
