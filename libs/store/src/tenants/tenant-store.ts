import { Injectable } from '@nestjs/common';
import type { Tenant, TenantLimits } from '#core/api/admin';
import type { Page, PageQuery } from '#core/api/common';
import { BatonError } from '#core/errors';
import { escapeName, shardOfTenant, shardPrefix, SHARDS } from '../keys.js';
import { IndexReader } from '../lists/index-reader.js';
import { Store } from '../store.js';
import { finishChore } from './chores.js';

type StoredTenant = Omit<Tenant, 'id' | 'createdAt'> & { born: number };

export function beingDeleted(tenant: string): BatonError {
  const message = `The tenant ${JSON.stringify(tenant)} is being deleted. Its name is free again once that is done.`;
  return new BatonError('tenant_deleting', message, 409);
}

@Injectable()
export class TenantStore {
  constructor(
    private readonly store: Store,
    private readonly indexes: IndexReader,
  ) {}

  async get(id: string): Promise<Tenant | null> {
    const stored = await this.script<StoredTenant | null>('lists/read-tenant', id);
    if (!stored) return null;
    const { born, ...rest } = stored;
    return { id, ...rest, createdAt: new Date(born).toISOString() };
  }

  list(query: PageQuery): Promise<Page<Tenant>> {
    const sources = SHARDS.map((shard) => ({ shard, keys: [`${shardPrefix(shard)}tenants`] }));
    return this.indexes.page(sources, query, (ids) => Promise.all(ids.map((id) => this.get(decodeURIComponent(id)))));
  }

  /** Makes the tenant if it is new. Changes only the limits that are given; null and false lift one. */
  async put(id: string, limits: TenantLimits): Promise<Tenant> {
    const set: Record<string, string> = {};
    const clear: string[] = [];
    for (const [name, value] of Object.entries(limits)) {
      if (value === null || value === false) clear.push(name);
      else if (value !== undefined) set[name] = JSON.stringify(value);
    }
    await this.script('save-tenant', id, { set, clear });
    const tenant = await this.get(id);
    if (!tenant) throw beingDeleted(id);
    return tenant;
  }

  /** Resolves, with whether there was such a tenant, once all that it had is gone. */
  async delete(id: string): Promise<boolean> {
    const existed = await this.script<boolean>('delete-tenant', id);
    if (existed) await finishChore(this.store, shardOfTenant(id), 'purge', escapeName(id));
    return existed;
  }

  private script<T>(name: string, tenant: string, args: object = {}): Promise<T> {
    return this.store.script(name, shardOfTenant(tenant), { tenant: escapeName(tenant), ...args });
  }
}
