import { Injectable } from '@nestjs/common';
import { type Identity, principalsOf } from '#core/access';
import type { Page, PageQuery } from '#core/api/common';
import type { Run, RunQuery, UserRequest } from '#core/api/runs';
import { foldName } from '#core/names';
import { escapeName, recordKey, shardOfId, shardOfTenant, SHARDS, tenantKeys } from '../keys.js';
import { IndexReader } from '../lists/index-reader.js';
import { mergeSlices, pageUpTo, rangeOf, type Slice } from '../lists/slices.js';
import { Store } from '../store.js';
import { RunStore } from './run-store.js';
import { type StoredRequest, toRequest, toRun } from './run-view.js';

@Injectable()
export class RunListStore {
  constructor(
    private readonly store: Store,
    private readonly runs: RunStore,
    private readonly indexes: IndexReader,
  ) {}

  /** Without `tenant`, every tenant's. */
  async list({ tenant, user, target, status, idleFor, sort, ...paging }: RunQuery): Promise<Page<Run>> {
    const range = rangeOf(paging);
    const args = {
      tenant: tenant && escapeName(tenant),
      user: user && escapeName(user),
      target: target && escapeName(foldName(target)),
      status,
      idleMs: idleFor === undefined ? undefined : Math.round(idleFor * 1000),
      byTokens: sort === 'tokens',
      ...range,
    };
    const shards = tenant ? [shardOfTenant(tenant)] : SHARDS;
    const slices = await Promise.all(shards.map((shard) => this.store.script<Slice>('lists/find-runs', shard, args)));
    const { found, reached } = mergeSlices(slices, range.count);
    const runs = await this.load(found.map(({ id }) => id));
    // A run may have moved on since the index was read.
    const stillFits = (run: Run): boolean =>
      (status ?? run.status) === run.status && !(idleFor !== undefined && run.endedAt);
    return pageUpTo(runs.filter(stillFits), reached);
  }

  /** The open questions and approvals that this identity may answer. */
  requests(identity: Identity, query: PageQuery): Promise<Page<UserRequest>> {
    const { shard, head } = tenantKeys(identity.tenant);
    const keys = principalsOf(identity).map((principal) => `${head}:requests:${escapeName(principal)}`);
    return this.indexes.page([{ shard, keys }], query, async (ids) => {
      const stored = await this.indexes.parsed<StoredRequest>(ids.map(recordKey), 'request');
      return stored.map((request) => request && toRequest(request));
    });
  }

  private async load(ids: string[]): Promise<Run[]> {
    const shards = [...new Set(ids.map(shardOfId))];
    const parts = await Promise.all(
      shards.map((shard) =>
        this.runs.getAll(
          shard,
          ids.filter((id) => shardOfId(id) === shard),
        ),
      ),
    );
    const byId = new Map(parts.flat().flatMap((run) => (run ? [[run.id, toRun(run)] as const] : [])));
    return ids.flatMap((id) => byId.get(id) ?? []);
  }
}
