import { Controller, Get, Param, Patch, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Conditions } from '#catalog/edits/drafts';
import { TargetsChange } from '#catalog/fields/requests';
import type { DraftView, TargetRow } from '#core/api/catalog';
import type { Page } from '#core/api/common';
import { Access, Caller, type Principal } from '../http/access.js';
import { BodyOf, QueryOf } from '../http/requests.js';
import { Describe } from '../openapi/describe.js';
import { withEtag } from './definitions.controller.js';
import { DefinitionsService } from './definitions.service.js';
import { PRECONDITION_HEADERS, Preconditions, SearchQuery } from './requests.js';

/** An agent's Agent Team. */
@Controller('v1/agents/:name/targets')
export class TargetsController {
  constructor(private readonly definitions: DefinitionsService) {}

  /** Lists every agent and flow that could be this agent's target. */
  @Get()
  @Access('editor')
  list(
    @Caller() caller: Principal,
    @Param('name') name: string,
    @QueryOf(SearchQuery) query: SearchQuery,
  ): Promise<Page<TargetRow>> {
    return this.definitions.targets(caller, name, query);
  }

  /** Enables or disables the targets named, or all, in the draft. */
  @Patch()
  @Describe({ headers: PRECONDITION_HEADERS, reply: 'agentView' })
  @Access('editor')
  async set(
    @Caller() caller: Principal,
    @Param('name') name: string,
    @BodyOf(TargetsChange) change: TargetsChange,
    @Preconditions() conditions: Conditions,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<DraftView> {
    return withEtag(reply, await this.definitions.setTargets(caller, name, change, conditions));
  }
}
