import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Permissions } from '#core/access';
import type { Release } from '#core/api/catalog';
import type { Mode } from '#core/api/common';
import { Catalog, definitionKey } from '#core/catalog';
import type { Entry } from '#catalog/state';
import { tenantKeys } from '../keys.js';
import { Store } from '../store.js';
import { catalogKey } from './keys.js';

export interface CatalogVersion {
  /** Tells a tenant from an earlier one of the same name. */
  born: string;
  mode: Mode;
  /** A release's number, or the draft counter. 0 is the empty catalog. */
  revision: number;
}

export interface Snapshot {
  revision: number;
  entries: ReadonlyMap<string, Entry>;
  catalog: Catalog;
}

type Wanted = CatalogVersion & { tenant: string };
type Delta = { base: Snapshot; changes: [key: string, entry: Entry | null][] };

const EMPTY: Snapshot = { revision: 0, entries: new Map(), catalog: new Catalog([]) };
const CACHED_VERSIONS = 10_000;
const CACHED_BYTES = 256 * 1024 * 1024;

/** Reads versions of catalogs, which never change. A miss loads only what differs from the version loaded last. */
@Injectable()
export class CatalogReader {
  private readonly snapshots = new LRUCache<string, Snapshot, Wanted>({
    max: CACHED_VERSIONS,
    maxSize: CACHED_BYTES,
    sizeCalculation: weightOf,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context }) => this.load(context),
  });
  private readonly lastLoaded = new LRUCache<string, number>({ max: CACHED_VERSIONS });
  private readonly audiences = new LRUCache<string, Permissions, string>({
    max: CACHED_VERSIONS,
    maxSize: 1_000_000,
    sizeCalculation: ({ size }) => size + 1,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context }) => this.loadPermissions(context),
  });

  constructor(private readonly store: Store) {}

  async catalog(tenant: string, version: CatalogVersion): Promise<Catalog> {
    return (await this.snapshot(tenant, version)).catalog;
  }

  async snapshot(tenant: string, { born, mode, revision }: CatalogVersion): Promise<Snapshot> {
    if (revision === 0) return EMPTY;
    const wanted = { tenant, born, mode, revision };
    const key = `${revision} ${lineOf(wanted)}`;
    return this.snapshots.get(key) ?? this.snapshots.forceFetch(key, { context: wanted });
  }

  /** At least as new as `epoch`. */
  async permissions(tenant: string, born: string, epoch: number): Promise<Permissions> {
    const key = `${epoch} ${born} ${tenant}`;
    return this.audiences.get(key) ?? this.audiences.forceFetch(key, { context: tenant });
  }

  private async load(wanted: Wanted): Promise<Snapshot> {
    const line = lineOf(wanted);
    const last = this.snapshots.peek(`${this.lastLoaded.get(line)} ${line}`);
    const known = last && last.revision < wanted.revision ? last : EMPTY;
    const delta = await (wanted.mode === 'debug' ? this.draftsSince(known, wanted) : this.releasedSince(known, wanted));
    if (!delta) return EMPTY;

    const entries = new Map(delta.base.entries);
    for (const [key, entry] of delta.changes) {
      if (entry) entries.set(key, entry);
      else entries.delete(key);
    }
    this.lastLoaded.set(line, wanted.revision);
    return { revision: wanted.revision, entries, catalog: new Catalog(entries.values()) };
  }

  private async draftsSince(base: Snapshot, wanted: Wanted): Promise<Delta | null> {
    const changes = await this.ask<Delta['changes']>('read-drafts', base, wanted);
    return changes && { base, changes };
  }

  private async releasedSince(base: Snapshot, wanted: Wanted): Promise<Delta | null> {
    const lineage = await this.ask<{ reached: number; releases: Release[] }>('read-lineage', base, wanted);
    if (!lineage) return null;
    // An unpublished definition has no field under its release, and so reads as null.
    const newest = new Map<string, string>();
    for (const { number, changes } of lineage.releases.toReversed()) {
      for (const key of changes.map(definitionKey)) newest.set(key, `${number}:${key}`);
    }
    const published = catalogKey(wanted.tenant, 'published');
    const fields = [...newest.values()];
    const texts =
      fields.length > 0 ? await this.store.query((redis) => redis.call('HMGET', [published, ...fields])) : [];
    return {
      base: lineage.reached === 0 ? EMPTY : base,
      changes: [...newest.keys()].map((key, index) => [key, JSON.parse((texts as string[])[index] ?? 'null')]),
    };
  }

  private ask<T>(script: string, base: Snapshot, { tenant, born, revision }: Wanted): Promise<T | null> {
    const { shard, head } = tenantKeys(tenant);
    return this.store.script(`catalog/${script}`, shard, { head, born, revision, since: base.revision });
  }

  private async loadPermissions(tenant: string): Promise<Permissions> {
    const stored = await this.store.query((redis) => redis.hgetall(catalogKey(tenant, 'permissions')));
    return new Map(Object.entries(stored).map(([key, audience]) => [key, JSON.parse(audience)]));
  }
}

function lineOf({ tenant, born, mode }: Wanted): string {
  return `${mode} ${born} ${tenant}`;
}

/** Capped, because a catalog that the cache turned away would be loaded for every turn. */
function weightOf({ entries }: Snapshot): number {
  let bytes = 1;
  for (const { size } of entries.values()) bytes += size;
  return Math.min(bytes, CACHED_BYTES / 8);
}
