import type { Page, PageQuery } from '#core/api/common';
import { offsetOf } from '#core/cursors';
import { DEFAULT_PAGE_SIZE } from '#core/limits';

/** One page of a list that is already in memory. */
export function pageOf<T>(all: readonly T[], { cursor, limit }: PageQuery, size = DEFAULT_PAGE_SIZE): Page<T> {
  const start = offsetOf(cursor);
  const end = start + (limit ?? size);
  return { items: all.slice(start, end), ...(end < all.length && { next: String(end) }) };
}
