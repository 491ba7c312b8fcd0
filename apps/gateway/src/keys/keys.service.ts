import { Injectable } from '@nestjs/common';
import type { CreatedKey, Key, NewKey } from '#core/api/admin';
import type { Page } from '#core/api/common';
import { BatonError } from '#core/errors';
import { KeyStore } from '#store/tenants/key-store';
import { oversees, type Principal, requireTenant } from '../http/access.js';
import type { KeyQuery } from './key-fields.js';

@Injectable()
export class KeysService {
  constructor(private readonly keys: KeyStore) {}

  create(caller: Principal, { tenant, user, roles = [], expiresIn }: NewKey): Promise<CreatedKey> {
    const now = Date.now();
    return this.keys.create({
      tenant: requireTenant(caller, tenant),
      user,
      roles,
      createdAt: new Date(now).toISOString(),
      expiresAt: expiresIn === undefined ? null : new Date(now + expiresIn * 1000).toISOString(),
    });
  }

  list(caller: Principal, query: KeyQuery): Promise<Page<Key>> {
    return this.keys.list(requireTenant(caller, query.tenant), query);
  }

  async delete(caller: Principal, id: string): Promise<void> {
    const key = await this.keys.get(id);
    // The id is not repeated, since people paste the key itself here.
    if (!key || !oversees(caller, key)) {
      throw new BatonError('not_found', 'There is no key with that id. GET /v1/keys lists the ids.', 404);
    }
    await this.keys.delete(id);
  }
}
