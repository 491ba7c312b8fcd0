import type { Page } from '#core/api/common';
import type { CallOptions, Connection } from './connection.js';

/** A list on the gateway. Nothing is fetched until you iterate over it, or ask for `page()` or `all()`. */
export class Listing<T> implements AsyncIterable<T> {
  constructor(
    private readonly connection: Connection,
    private readonly path: string,
    private readonly query: object = {},
    private readonly options: CallOptions = {},
  ) {}

  /** One page: the one at `cursor`, or else the one that the query names. */
  page(cursor?: string): Promise<Page<T>> {
    const query = cursor ? { ...this.query, cursor } : this.query;
    return this.connection.request('GET', this.path, { ...this.options, query });
  }

  /** The items of every page, or the first `most` of them. */
  async all(most = Infinity): Promise<T[]> {
    const items: T[] = [];
    for await (const item of this) if (items.push(item) >= most) break;
    return items.slice(0, most);
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<T, void> {
    let cursor: string | undefined;
    do {
      const page = await this.page(cursor);
      yield* page.items;
      cursor = page.next;
    } while (cursor);
  }
}
