import type { CreatedKey, Key, NewKey, QueueState, Tenant, TenantLimits } from '#core/api/admin';
import type { PageQuery } from '#core/api/common';
import { type CallOptions, type Connection, route } from './connection.js';
import { Listing } from './listing.js';

export class Keys {
  constructor(private readonly connection: Connection) {}

  create(body: NewKey): Promise<CreatedKey> {
    return this.connection.request('POST', '/v1/keys', { body });
  }

  list(query?: PageQuery & { tenant?: string }, options?: CallOptions): Listing<Key> {
    return new Listing(this.connection, '/v1/keys', query, options);
  }

  /** Also cancels the key's open runs. */
  async delete(id: string): Promise<void> {
    await this.connection.request('DELETE', route`/v1/keys/${id}`);
  }
}

export class Tenants {
  constructor(private readonly connection: Connection) {}

  list(query?: PageQuery, options?: CallOptions): Listing<Tenant> {
    return new Listing(this.connection, '/v1/tenants', query, options);
  }

  get(id: string, options?: CallOptions): Promise<Tenant> {
    return this.connection.request('GET', route`/v1/tenants/${id}`, options);
  }

  put(id: string, limits: TenantLimits): Promise<Tenant> {
    return this.connection.request('PUT', route`/v1/tenants/${id}`, { body: limits });
  }

  /** Deletes the tenant with all its data. */
  async delete(id: string): Promise<void> {
    await this.connection.request('DELETE', route`/v1/tenants/${id}`);
  }
}

export class Queues {
  constructor(private readonly connection: Connection) {}

  list(options?: CallOptions): Listing<QueueState> {
    return new Listing(this.connection, '/v1/queues', {}, options);
  }

  /** A short-lived link that signs a browser in to the queue dashboard. */
  link(): Promise<{ url: string }> {
    return this.connection.request('POST', '/v1/queues/link');
  }
}
