import { Injectable } from '@nestjs/common';
import { teamSpace } from '#core/addresses';
import type { Page, PageQuery } from '#core/api/common';
import type { MemoryEntry, SpaceQuery } from '#core/api/sessions';
import { LONGEST_MEMORY_KEY } from '#core/calls/arguments';
import { BatonError } from '#core/errors';
import { LIMITS } from '#core/limits';
import { memoryScope } from '#store/sessions/ids';
import { type MemoryRef, MemoryStore } from '#store/sessions/memory-store';
import { beingDeleted } from '#store/tenants/tenant-store';
import { notFound, type Principal, requireAccess } from '../http/access.js';
import { CallerCatalog } from '../http/caller-catalog.js';

/** Whoever may use a team may read and change the memory that their runs would get. */
@Injectable()
export class MemoryService {
  constructor(
    private readonly memories: MemoryStore,
    private readonly catalogs: CallerCatalog,
  ) {}

  async list(caller: Principal, team: string, query: SpaceQuery & PageQuery): Promise<Page<MemoryEntry>> {
    return this.memories.list(await this.find(caller, team, query), query);
  }

  async read(caller: Principal, team: string, query: SpaceQuery, key: string): Promise<MemoryEntry> {
    const entry = await this.memories.read(await this.find(caller, team, query), key);
    if (!entry) throw notFound('entry', key);
    return entry;
  }

  async write(caller: Principal, team: string, query: SpaceQuery, entry: MemoryEntry): Promise<void> {
    if (entry.key === '' || [...entry.key].length > LONGEST_MEMORY_KEY) {
      throw new BatonError('invalid_request', `A key must have from 1 to ${LONGEST_MEMORY_KEY} characters.`);
    }
    if (Buffer.byteLength(entry.value) > LIMITS.mailBytes) {
      throw new BatonError('too_large', 'A value may have at most 1 MiB.', 413);
    }
    if (!(await this.memories.write(await this.find(caller, team, query), entry))) throw beingDeleted(caller.tenant);
  }

  async delete(caller: Principal, team: string, query: SpaceQuery, key: string): Promise<void> {
    if (!(await this.memories.delete(await this.find(caller, team, query), key))) throw notFound('entry', key);
  }

  private async find(caller: Principal, name: string, query: SpaceQuery): Promise<MemoryRef> {
    const { tenant, head } = caller;
    const { user = caller.user, mode = 'release', space } = query;
    if (user !== caller.user) requireAccess(caller, 'admin', "Another user's memory");
    const team = (await this.catalogs.definitions(caller, mode)).get('team', name);
    if (!team) throw notFound(mode === 'release' ? 'published team' : 'team', name);
    await this.catalogs.requireUse(caller, [team]);
    return { tenant, born: head.born, scope: memoryScope(team.name, teamSpace(team, { user, mode, space })) };
  }
}
