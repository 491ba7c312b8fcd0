import { Injectable } from '@nestjs/common';
import type { Page, PageQuery } from '#core/api/common';
import { Store } from '../store.js';
import { mergeSlices, rangeOf, type Slice } from './slices.js';

/** Sorted sets of ids in one shard. */
export interface Indexes {
  shard: number;
  keys: string[];
}

/** Pages through sorted sets, newest first. */
@Injectable()
export class IndexReader {
  constructor(private readonly store: Store) {}

  /** `load` gives null for what has gone since the index was read. */
  async page<T>(
    sources: Indexes[],
    query: PageQuery,
    load: (ids: string[]) => Promise<(T | null)[]>,
  ): Promise<Page<T>> {
    const range = rangeOf(query);
    const slices = await Promise.all(
      sources.map(({ shard, keys }) => this.store.script<Slice>('lists/read-index', shard, { keys, ...range })),
    );
    const page = mergeSlices(slices, range.count);
    return { ...page, items: (await load(page.items)).filter((item) => item !== null) };
  }

  /** One field of each of these hashes, which holds JSON. */
  async parsed<T>(keys: string[], field: string): Promise<(T | null)[]> {
    const texts = await this.store.query((redis) => Promise.all(keys.map((key) => redis.hget(key, field))));
    return texts.map((text) => JSON.parse(text ?? 'null') as T | null);
  }
}
