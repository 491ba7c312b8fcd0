import { Injectable } from '@nestjs/common';
import type { Key } from '#core/api/admin';
import type { Budget } from '#core/api/common';
import { escapeName, shardOfId, shardOfTenant } from '../keys.js';
import { Store } from '../store.js';

/** A tenant's counters and limits at one moment. */
export interface TenantHead {
  /** Tells a tenant from an earlier one of the same name. */
  born: string;
  /** Counts the changes to its permissions and limits. */
  epoch: number;
  release: number;
  draft: number;
  maxBudget: Budget | null;
  models: string[] | null;
}

export interface StoredKey {
  key: Key;
  hash: string;
  head: TenantHead;
}

/** What the gateway reads before anything else. */
@Injectable()
export class CallerStore {
  constructor(private readonly store: Store) {}

  key(id: string): Promise<StoredKey | null> {
    return this.store.script('read-caller', shardOfId(id), { key: id });
  }

  /** Null if there is no such tenant, or while it is being deleted. */
  async head(tenant: string): Promise<TenantHead | null> {
    const args = { tenant: escapeName(tenant) };
    return (await this.store.script<StoredKey | null>('read-caller', shardOfTenant(tenant), args))?.head ?? null;
  }

  /** Makes the tenant if it is new. */
  async obtainHead(tenant: string): Promise<TenantHead | null> {
    const head = await this.head(tenant);
    if (head) return head;
    await this.store.script('save-tenant', shardOfTenant(tenant), { tenant: escapeName(tenant) });
    return this.head(tenant);
  }
}
