import { Controller, Get } from '@nestjs/common';
import type { Page } from '#core/api/common';
import type { Run, UserRequest } from '#core/api/runs';
import { Access, Caller, type Principal } from '../http/access.js';
import { PageFields, QueryOf } from '../http/requests.js';
import { RunFilter } from './run-list-fields.js';
import { RunListService } from './run-list.service.js';

/** It shares its name with the controller of single runs, so that the API description has them together. */
@Controller('v1')
export class RunsController {
  constructor(private readonly lists: RunListService) {}

  /** Lists the runs that the caller may read. */
  @Get('runs')
  @Access('user')
  list(@Caller() caller: Principal, @QueryOf(RunFilter) query: RunFilter): Promise<Page<Run>> {
    return this.lists.runs(caller, query);
  }

  /** Lists the questions and approvals that wait for the caller, newest first. */
  @Get('requests')
  @Access('user')
  requests(@Caller() caller: Principal, @QueryOf(PageFields) query: PageFields): Promise<Page<UserRequest>> {
    return this.lists.requests(caller, query);
  }
}
