import { Controller, Delete, Get, HttpCode, Param, Put } from '@nestjs/common';
import type { Page } from '#core/api/common';
import type { MemoryEntry } from '#core/api/sessions';
import { Access, Caller, type Principal } from '../http/access.js';
import { BodyOf, QueryOf } from '../http/requests.js';
import { MemoryValueFields, SpaceFields, SpacePageFields } from './memory-fields.js';
import { MemoryService } from './memory.service.js';

@Controller('v1/teams/:name/memory')
export class MemoryController {
  constructor(private readonly memory: MemoryService) {}

  /** Lists what a team remembers, in order of keys. */
  @Get()
  @Access('user')
  list(
    @Caller() caller: Principal,
    @Param('name') team: string,
    @QueryOf(SpacePageFields) query: SpacePageFields,
  ): Promise<Page<MemoryEntry>> {
    return this.memory.list(caller, team, query);
  }

  /** Reads one entry. */
  @Get(':key')
  @Access('user')
  read(
    @Caller() caller: Principal,
    @Param('name') team: string,
    @Param('key') key: string,
    @QueryOf(SpaceFields) query: SpaceFields,
  ): Promise<MemoryEntry> {
    return this.memory.read(caller, team, query, key);
  }

  /** Makes or replaces one entry. */
  @Put(':key')
  @Access('user')
  @HttpCode(204)
  write(
    @Caller() caller: Principal,
    @Param('name') team: string,
    @Param('key') key: string,
    @QueryOf(SpaceFields) query: SpaceFields,
    @BodyOf(MemoryValueFields) { value }: MemoryValueFields,
  ): Promise<void> {
    return this.memory.write(caller, team, query, { key, value });
  }

  /** Deletes one entry. */
  @Delete(':key')
  @Access('user')
  @HttpCode(204)
  delete(
    @Caller() caller: Principal,
    @Param('name') team: string,
    @Param('key') key: string,
    @QueryOf(SpaceFields) query: SpaceFields,
  ): Promise<void> {
    return this.memory.delete(caller, team, query, key);
  }
}
