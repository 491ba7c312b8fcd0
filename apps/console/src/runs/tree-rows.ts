import type { Piece } from '#core/api/runs';
import { walk } from '#core/flow/graph';

export interface TreeRow {
  piece: Piece;
  depth: number;
  childCount: number;
}

export type Children = ReadonlyMap<string | null, Piece[]>;

/** By parent, in the order in which they started. A piece whose parent is not in the run is a root, under null. */
export function childrenOf(pieces: ReadonlyMap<string, Piece>): Children {
  const children = new Map<string | null, Piece[]>();
  for (const piece of pieces.values()) {
    const parent = piece.parent !== null && pieces.has(piece.parent) ? piece.parent : null;
    if (!children.get(parent)?.push(piece)) children.set(parent, [piece]);
  }
  return children;
}

/** Each root followed by all below it. There is no recursion, because mail and its replies nest without limit. */
export function treeRows(children: Children, roots: Piece[], isOpen: (piece: Piece) => boolean): TreeRow[] {
  const rows: TreeRow[] = [];
  const ahead = roots.map((piece) => ({ piece, depth: 0 })).reverse();
  for (let next = ahead.pop(); next; next = ahead.pop()) {
    const own = children.get(next.piece.id) ?? [];
    rows.push({ ...next, childCount: own.length });
    if (isOpen(next.piece)) for (const piece of own.toReversed()) ahead.push({ piece, depth: next.depth + 1 });
  }
  return rows;
}

/** These pieces and all above them, in the order of the run. */
export function withAncestors(pieces: ReadonlyMap<string, Piece>, wanted: Piece[]): Map<string, Piece> {
  const ids = walk(
    wanted.map(({ id }) => id),
    (id) => [pieces.get(id)?.parent ?? id],
  );
  return new Map([...pieces].filter(([id]) => ids.has(id)));
}

export interface Span {
  start: number;
  length: number;
}

/** From the first start to the last end, or to `now` while any piece is open. */
export function spanOf(pieces: Iterable<Piece>, now: number): Span {
  let [start, end] = [Infinity, -Infinity];
  for (const { startedAt, endedAt } of pieces) {
    start = Math.min(start, Date.parse(startedAt));
    end = Math.max(end, Date.parse(startedAt), endedAt === null ? now : Date.parse(endedAt));
  }
  return { start, length: Math.max(1, end - start) };
}

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];
const TICK_STEPS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 6, 12, 24].map((count) => count * HOUR),
];

/** At most four round times from 0, with room for the last one's label before `length`. */
export function ticksOf(length: number): number[] {
  const step = TICK_STEPS.find((each) => each * 4 >= length) ?? Math.ceil(length / (96 * HOUR)) * 24 * HOUR;
  return Array.from({ length: Math.ceil((0.85 * length) / step) }, (_, index) => index * step);
}
