import type { Page, PageQuery } from '#core/api/common';
import { badCursor } from '#core/errors';
import { DEFAULT_PAGE_SIZE } from '#core/limits';

/** One page of a list that is already in memory. */
export function pageOf<T>(all: readonly T[], { cursor = '0', limit }: PageQuery, size = DEFAULT_PAGE_SIZE): Page<T> {
  if (!/^\d+$/.test(cursor)) throw badCursor();
  const end = Number(cursor) + (limit ?? size);
  return { items: all.slice(Number(cursor), end), ...(end < all.length && { next: String(end) }) };
}
