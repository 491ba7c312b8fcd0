import type { DefinitionSummary, Draft, DraftView, Release, TargetRow } from '#core/api/catalog';
import type { Mode, PageQuery } from '#core/api/common';
import type { Audience, DefinitionKind } from '#core/documents';
import { type CallOptions, type Connection, route } from './connection.js';
import { Listing } from './listing.js';

export interface EditOptions {
  /** The `etag` of the draft that you read. The change is refused if someone has edited it since. */
  ifMatch?: string;
}

/** The definitions of one kind. */
export class Definitions<K extends DefinitionKind> {
  constructor(
    protected readonly connection: Connection,
    private readonly kind: K,
  ) {}

  list(query?: PageQuery & { mode?: Mode; q?: string }, options?: CallOptions): Listing<DefinitionSummary> {
    return new Listing(this.connection, `/v1/${this.kind}s`, query, options);
  }

  /** The draft, or with `mode: 'release'` the published version. */
  get(name: string, query?: { mode?: Mode }, options?: CallOptions): Promise<DraftView<K>> {
    return this.connection.request('GET', this.path(name), { ...options, query });
  }

  put(name: string, draft: Draft<K>, options?: EditOptions): Promise<DraftView<K>> {
    return this.connection.request('PUT', this.path(name), { body: draft, headers: conditions(options) });
  }

  /** Like `put`, but refused if the name is taken. */
  create(name: string, draft: Draft<K>): Promise<DraftView<K>> {
    return this.connection.request('PUT', this.path(name), { body: draft, headers: { 'if-none-match': '*' } });
  }

  async delete(name: string, options?: EditOptions): Promise<void> {
    await this.connection.request('DELETE', this.path(name), { headers: conditions(options) });
  }

  publish(name: string, options?: EditOptions): Promise<Release> {
    return this.connection.request('POST', `${this.path(name)}/publish`, { headers: conditions(options) });
  }

  unpublish(name: string): Promise<Release> {
    return this.connection.request('POST', `${this.path(name)}/unpublish`);
  }

  permissions(name: string, options?: CallOptions): Promise<{ use: Audience }> {
    return this.connection.request('GET', `${this.path(name)}/permissions`, options);
  }

  async setPermissions(name: string, use: Audience): Promise<void> {
    await this.connection.request('PUT', `${this.path(name)}/permissions`, { body: { use } });
  }

  protected path(name: string): string {
    return route`/v1/${this.kind}s/${name}`;
  }
}

export class Agents extends Definitions<'agent'> {
  constructor(connection: Connection) {
    super(connection, 'agent');
  }

  /** Every agent and flow that could be in this agent's `targets`. */
  targets(name: string, query?: PageQuery & { q?: string }, options?: CallOptions): Listing<TargetRow> {
    return new Listing(this.connection, `${this.path(name)}/targets`, query, options);
  }

  /** Enables or disables the targets named, or all of them, in the draft. */
  async setTargets(name: string, change: { enabled: boolean; names?: string[] }): Promise<void> {
    await this.connection.request('PATCH', `${this.path(name)}/targets`, { body: change });
  }
}

export class Releases {
  constructor(private readonly connection: Connection) {}

  /** Newest first. */
  list(query?: PageQuery, options?: CallOptions): Listing<Release> {
    return new Listing(this.connection, '/v1/releases', query, options);
  }

  rollback(number: number): Promise<Release> {
    return this.connection.request('POST', route`/v1/releases/${number}/rollback`);
  }
}

function conditions({ ifMatch }: EditOptions = {}): Record<string, string> {
  return ifMatch === undefined ? {} : { 'if-match': ifMatch };
}
