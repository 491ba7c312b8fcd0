import { Injectable } from '@nestjs/common';
import type { CreatedKey, Key } from '#core/api/admin';
import type { Page, PageQuery } from '#core/api/common';
import { escapeName, isId, recordKey, shardOfId, tenantKeys } from '../keys.js';
import { IndexReader } from '../lists/index-reader.js';
import { Store } from '../store.js';
import { mintKey } from './api-key.js';
import { finishChore } from './chores.js';
import { beingDeleted } from './tenant-store.js';

@Injectable()
export class KeyStore {
  constructor(
    private readonly store: Store,
    private readonly indexes: IndexReader,
  ) {}

  /** Makes the tenant too, if it is new. */
  async create(description: Omit<Key, 'id'>): Promise<CreatedKey> {
    const { tenant, expiresAt } = description;
    const { id, key, hash } = mintKey(tenant);
    const spec: Key = { id, ...description };
    const saved = await this.store.script<boolean>('save-tenant', shardOfId(id), {
      tenant: escapeName(tenant),
      key: { id, hash, spec: JSON.stringify(spec), expiresAt: expiresAt ? Date.parse(expiresAt) : undefined },
    });
    if (!saved) throw beingDeleted(tenant);
    return { ...spec, key };
  }

  async get(id: string): Promise<Key | null> {
    const [key] = isId('k', id) ? await this.load([id]) : [];
    return key ?? null;
  }

  list(tenant: string, query: PageQuery): Promise<Page<Key>> {
    const { shard, head } = tenantKeys(tenant);
    return this.indexes.page([{ shard, keys: [`${head}:keys`] }], query, (ids) => this.load(ids));
  }

  /** Resolves once the key's open runs are cancelled. */
  async delete(id: string): Promise<void> {
    await this.store.script('delete-key', shardOfId(id), { key: id });
    await finishChore(this.store, shardOfId(id), 'revoke', id);
  }

  private load(ids: string[]): Promise<(Key | null)[]> {
    return this.indexes.parsed(ids.map(recordKey), 'spec');
  }
}
