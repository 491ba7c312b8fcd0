import { Controller, Get, HttpCode, Param, Post, Put } from '@nestjs/common';
import { UploadPart, WorkspaceApply } from '#catalog/fields/requests';
import type { Offerings } from '#core/api/admin';
import type { ApplyReply, WorkspaceState } from '#core/api/catalog';
import { Access, Caller, type Principal } from '../http/access.js';
import { BodyOf, QueryOf, readRequest } from '../http/requests.js';
import { OfferingsService } from './offerings.service.js';
import { UploadPath, WorkspaceQuery } from './requests.js';
import { WorkspaceService } from './workspace.service.js';

@Controller('v1')
export class WorkspaceController {
  constructor(
    private readonly workspace: WorkspaceService,
    private readonly offered: OfferingsService,
  ) {}

  /** Lists the models, tools and MCP servers that definitions may name. */
  @Get('offerings')
  @Access('editor')
  offerings(@Caller() caller: Principal): Offerings {
    return this.offered.offerings(caller);
  }

  /** Says how every definition stands, for `baton apply` and `baton export`. */
  @Get('workspace')
  @Access('editor')
  state(@Caller() caller: Principal, @QueryOf(WorkspaceQuery) { documents }: WorkspaceQuery): Promise<WorkspaceState> {
    return this.workspace.state(caller, documents === 'true');
  }

  /** Makes many changes, all or none. */
  @Post('workspace/apply')
  @Access('editor')
  @HttpCode(200)
  apply(@Caller() caller: Principal, @BodyOf(WorkspaceApply) request: WorkspaceApply): Promise<ApplyReply> {
    return this.workspace.apply(caller, request);
  }

  /** Takes one part of an apply that is too large for one request. */
  @Put('workspace/uploads/:id/:part')
  @Access('editor')
  @HttpCode(204)
  upload(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Param('part') part: string,
    @BodyOf(UploadPart) { data }: UploadPart,
  ): Promise<void> {
    return this.workspace.upload(caller, readRequest(UploadPath, { id, part }), data);
  }
}
