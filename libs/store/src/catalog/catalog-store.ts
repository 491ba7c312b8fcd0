import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { FileVersion, Release } from '#core/api/catalog';
import { definitionKey } from '#core/catalog';
import { BatonError } from '#core/errors';
import type { CatalogEdit, CatalogState } from '#catalog/state';
import { tenantKeys } from '../keys.js';
import { Store } from '../store.js';
import { CatalogReader } from './catalog-reader.js';
import { catalogKey } from './keys.js';

const UPLOAD_KEEP_MS = 10 * 60_000;
const HEAD_FIELDS = ['born', 'catalogSequence', 'draft', 'release', 'lastRelease', 'epoch'];

/** A tenant's catalog as it is now, and the one way to change it. */
@Injectable()
export class CatalogStore {
  constructor(
    private readonly store: Store,
    private readonly reader: CatalogReader,
  ) {}

  async state(tenant: string): Promise<CatalogState> {
    const [born, ...counters] = await this.store.query((redis) => redis.hmget(tenantKeys(tenant).head, ...HEAD_FIELDS));
    if (!born) throw new BatonError('unknown_tenant', `There is no tenant "${tenant}".`, 404);
    const [sequence = 0, draft = 0, release = 0, lastRelease = 0, epoch = 0] = counters.map(Number);
    const [drafts, published, permissions] = await Promise.all([
      this.reader.snapshot(tenant, { born, mode: 'debug', revision: draft }),
      this.reader.snapshot(tenant, { born, mode: 'release', revision: release }),
      this.reader.permissions(tenant, born, epoch),
    ]);
    return { tenant, born, sequence, release, lastRelease, drafts, published, permissions };
  }

  /** False if the catalog is no longer in the state on which the edit was decided; then nothing changes. */
  commit({ tenant, born, sequence }: CatalogState, edit: CatalogEdit, id: string = randomUUID()): Promise<boolean> {
    const { shard, head, debugRuns } = tenantKeys(tenant);
    const { release } = edit;
    return this.store.script('catalog/edit', shard, {
      ...{ head, debugRuns, born, sequence, id, current: edit.rollBackTo },
      drafts: asWrites(edit.drafts),
      permissions: asWrites(edit.permissions),
      applied: asWrites(edit.applied),
      release: release && {
        number: release.number,
        record: JSON.stringify(release),
        publish: release.changes.filter(({ change }) => change === 'published').map(definitionKey),
      },
    });
  }

  /** The numbers must exist. */
  async releases({ tenant, release }: CatalogState, numbers: number[]): Promise<Release[]> {
    if (numbers.length === 0) return [];
    const texts = await this.store.query((redis) =>
      redis.hmget(catalogKey(tenant, 'releases'), ...numbers.map(String)),
    );
    return texts.map((text, index) => ({ ...JSON.parse(text!), current: numbers[index] === release }));
  }

  async applied(tenant: string): Promise<Map<string, FileVersion>> {
    const stored = await this.store.query((redis) => redis.hgetall(catalogKey(tenant, 'applied')));
    return new Map(Object.entries(stored).map(([key, version]) => [key, JSON.parse(version)]));
  }

  /** False if the tenant already has `most` parts waiting. */
  stage(
    { tenant, born }: { tenant: string; born: string },
    field: string,
    data: string,
    most: number,
  ): Promise<boolean> {
    const { shard, head } = tenantKeys(tenant);
    return this.store.script('catalog/stage', shard, { head, born, field, data, most, keepMs: UPLOAD_KEEP_MS });
  }

  /** Reads staged parts and forgets them. One that is missing is null. */
  async takeStaged(tenant: string, fields: string[]): Promise<(string | null)[]> {
    const uploads = catalogKey(tenant, 'uploads');
    const parts = await this.store.query((redis) => redis.hmget(uploads, ...fields));
    await this.store.query((redis) => redis.hdel(uploads, ...fields));
    return parts;
  }
}

function asWrites(changes: ReadonlyMap<string, object | null> = new Map()): string[][] {
  return [...changes].map(([key, value]) => (value === null ? [key] : [key, JSON.stringify(value)]));
}
