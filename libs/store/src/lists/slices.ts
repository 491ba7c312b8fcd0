// Pages of lists that are kept in sorted sets. lua/lists/merge.lua has the other half.
import type { Page, PageQuery } from '#core/api/common';
import { badCursor } from '#core/cursors';
import { DEFAULT_PAGE_SIZE } from '#core/limits';

export interface Position {
  score: number;
  id: string;
}

/** What one shard found. It has looked at everything up to `reached`, which is null at the end of its list. */
export interface Slice {
  found: Position[];
  reached: Position | null;
}

export interface Range {
  after?: Position;
  count: number;
}

const CURSOR = /^(\d{1,15})\.([ -~]+)$/;

export function rangeOf({ cursor, limit = DEFAULT_PAGE_SIZE }: PageQuery): Range {
  if (cursor === undefined) return { count: limit };
  const [, score, id] = CURSOR.exec(Buffer.from(cursor, 'base64url').toString()) ?? [];
  if (!id) throw badCursor();
  return { after: { score: Number(score), id }, count: limit };
}

function cursorAt({ score, id }: Position): string {
  return Buffer.from(`${score}.${id}`).toString('base64url');
}

export function inListOrder(a: Position, b: Position): number {
  return b.score - a.score || Number(a.id < b.id) - Number(a.id > b.id);
}

/** Stops where the slowest shard stopped, since that one may hold more just beyond. */
export function mergeSlices(slices: Slice[], count: number): Slice {
  const [horizon = null] = slices.flatMap(({ reached }) => reached ?? []).sort(inListOrder);
  const certain = slices
    .flatMap(({ found }) => found)
    .filter((position) => !horizon || inListOrder(position, horizon) <= 0)
    .sort(inListOrder);
  // An id that two sets hold comes twice in a row.
  const distinct = certain.filter(({ id }, index) => id !== certain[index - 1]?.id);
  return { found: distinct.slice(0, count), reached: distinct.length > count ? distinct[count - 1]! : horizon };
}

export function pageUpTo<T>(items: T[], reached: Position | null): Page<T> {
  return { items, ...(reached && { next: cursorAt(reached) }) };
}

/** A page of long texts ends early once it has this many bytes, so that no read holds Redis up. */
export const PAGE_BYTES = 8 * 1024 * 1024;
