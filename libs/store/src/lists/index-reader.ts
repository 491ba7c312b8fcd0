import { Injectable } from '@nestjs/common';
import type { Page, PageQuery } from '#core/api/common';
import { Store } from '../store.js';
import { mergeSlices, pageUpTo, type Range, rangeOf, type Slice } from './slices.js';

/** Sorted sets of ids in one shard. */
export interface Indexes {
  shard: number;
  keys: string[];
}

const MOST_ROUNDS = 10;
const FURTHER_COUNT = 200;

/** Pages through sorted sets, newest first. */
@Injectable()
export class IndexReader {
  constructor(private readonly store: Store) {}

  /** `load` gives null for what is to be left out. If that is nearly everything, the page is short. */
  async page<T>(
    sources: Indexes[],
    query: PageQuery,
    load: (ids: string[]) => Promise<(T | null)[]>,
  ): Promise<Page<T>> {
    const wanted = rangeOf(query);
    const items: T[] = [];
    for (let range = wanted, round = 1; ; round++) {
      const { found, reached } = await this.slice(sources, range);
      for (const [index, item] of (await load(found.map(({ id }) => id))).entries()) {
        if (item === null || items.push(item) < wanted.count) continue;
        return pageUpTo(items, index + 1 < found.length ? found[index]! : reached);
      }
      if (!reached || round === MOST_ROUNDS) return pageUpTo(items, reached);
      range = { after: reached, count: FURTHER_COUNT };
    }
  }

  /** One field of each of these hashes, which holds JSON. */
  async parsed<T>(keys: string[], field: string): Promise<(T | null)[]> {
    const texts = await this.store.query((redis) => Promise.all(keys.map((key) => redis.hget(key, field))));
    return texts.map((text) => JSON.parse(text ?? 'null') as T | null);
  }

  private async slice(sources: Indexes[], range: Range): Promise<Slice> {
    const slices = await Promise.all(
      sources.map(({ shard, keys }) => this.store.script<Slice>('lists/read-index', shard, { keys, ...range })),
    );
    return mergeSlices(slices, range.count);
  }
}
