import { Body, Controller, Delete, Get, HttpCode, Param, Post, Put, Res, type Type } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Conditions } from '#catalog/edits/drafts';
import { PermissionChange } from '#catalog/fields/requests';
import type { DefinitionSummary, DraftView, Release } from '#core/api/catalog';
import type { Page } from '#core/api/common';
import type { DefinitionKind } from '#core/documents';
import { Access, Caller, type Principal } from '../http/access.js';
import { BodyOf, QueryOf } from '../http/requests.js';
import { Describe } from '../openapi/describe.js';
import { DefinitionsService } from './definitions.service.js';
import { ReleasesService } from './releases.service.js';
import { DefinitionsQuery, ModeQuery, PRECONDITION_HEADERS as headers, Preconditions } from './requests.js';

export function withEtag(reply: FastifyReply, view: DraftView): DraftView {
  reply.header('etag', view.etag);
  return view;
}

/** The routes that agents, teams, flows and skills all have. */
export function definitionsController(kind: DefinitionKind): Type {
  @Controller(`v1/${kind}s`)
  class DefinitionsController {
    constructor(
      private readonly definitions: DefinitionsService,
      private readonly releases: ReleasesService,
    ) {}

    /** Lists the drafts, or what is published. */
    @Get()
    @Access('user')
    list(
      @Caller() caller: Principal,
      @QueryOf(DefinitionsQuery) query: DefinitionsQuery,
    ): Promise<Page<DefinitionSummary>> {
      return this.definitions.list(caller, kind, query);
    }

    /** Reads a draft, or the published version. */
    @Get(':name')
    @Describe({ reply: `${kind}View` })
    @Access('user')
    async get(
      @Caller() caller: Principal,
      @Param('name') name: string,
      @QueryOf(ModeQuery) { mode }: ModeQuery,
      @Res({ passthrough: true }) reply: FastifyReply,
    ): Promise<DraftView> {
      return withEtag(reply, await this.definitions.get(caller, { kind, name }, mode));
    }

    /** Creates or replaces a draft; as in a file, an unknown field is only a warning. */
    @Put(':name')
    @Describe({ headers, body: `${kind}Draft`, reply: `${kind}View` })
    @Access('editor')
    async put(
      @Caller() caller: Principal,
      @Param('name') name: string,
      @Body() body: unknown,
      @Preconditions() conditions: Conditions,
      @Res({ passthrough: true }) reply: FastifyReply,
    ): Promise<DraftView> {
      return withEtag(reply, await this.definitions.put(caller, { kind, name }, body, conditions));
    }

    /** Deletes a draft, and leaves its published version and its permission. */
    @Delete(':name')
    @Describe({ headers })
    @Access('editor')
    @HttpCode(204)
    delete(
      @Caller() caller: Principal,
      @Param('name') name: string,
      @Preconditions() conditions: Conditions,
    ): Promise<void> {
      return this.definitions.delete(caller, { kind, name }, conditions);
    }

    /** Makes a release that has this draft. */
    @Post(':name/publish')
    @Describe({ headers })
    @Access('editor')
    @HttpCode(200)
    publish(
      @Caller() caller: Principal,
      @Param('name') name: string,
      @Preconditions() conditions: Conditions,
    ): Promise<Release> {
      return this.releases.publish(caller, { kind, name }, conditions);
    }

    /** Makes a release without this definition. */
    @Post(':name/unpublish')
    @Describe({ headers })
    @Access('editor')
    @HttpCode(200)
    unpublish(
      @Caller() caller: Principal,
      @Param('name') name: string,
      @Preconditions() conditions: Conditions,
    ): Promise<Release> {
      return this.releases.unpublish(caller, { kind, name }, conditions);
    }

    /** Says who may use it. */
    @Get(':name/permissions')
    @Access('editor')
    permissions(@Caller() caller: Principal, @Param('name') name: string): Promise<PermissionChange> {
      return this.definitions.permissions(caller, { kind, name });
    }

    /** Sets who may use it, at once and in both modes. */
    @Put(':name/permissions')
    @Describe({ headers })
    @Access('admin')
    setPermissions(
      @Caller() caller: Principal,
      @Param('name') name: string,
      @BodyOf(PermissionChange) { use }: PermissionChange,
      @Preconditions() conditions: Conditions,
    ): Promise<PermissionChange> {
      return this.definitions.setPermissions(caller, { kind, name }, use, conditions);
    }
  }
  // The API description names operations after their controller.
  return Object.defineProperty(class extends DefinitionsController {}, 'name', { value: `${kind}sController` });
}
