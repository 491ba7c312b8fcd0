import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { childrenOf, spanOf, ticksOf, treeRows, withAncestors } from './tree-rows.js';

const treeOf = (parents: (number | null)[]) =>
  childrenOf(
    new Map(parents.map((parent, id) => [`${id}`, { id: `${id}`, parent: parent?.toString() ?? null } as any])),
  );
const rowsOf = (parents: (number | null)[], closed: string[] = []) => {
  const children = treeOf(parents);
  return treeRows(children, children.get(null) ?? [], ({ id }) => !closed.includes(id));
};
const outline = (rows: any[]) => rows.map(({ piece, depth }) => '-'.repeat(depth) + piece.id);

test('a piece comes under its parent, and a closed one hides all below it', () => {
  expect(outline(rowsOf([null, 0, 0, 1, 3]))).toEqual(['0', '-1', '--3', '---4', '-2']);
  expect(outline(rowsOf([null, 0, 0, 1, 3], ['1']))).toEqual(['0', '-1', '-2']);
});

test('a piece whose parent is not in the run is still shown', () => {
  expect(outline(rowsOf([null, 99]))).toEqual(['0', '1']);
});

test('a filter keeps the way to each piece that it finds', () => {
  const pieces = new Map(rowsOf([null, 0, 0, 1, 3]).map(({ piece }) => [piece.id, piece]));
  expect([...withAncestors(pieces, [pieces.get('3')!]).keys()]).toEqual(['0', '1', '3']);
});

test('a chain of replies may be of any length', () => {
  expect(rowsOf(Array.from({ length: 50_000 }, (_, id) => id - 1)).at(-1)?.depth).toBe(49_999);
});

test('the span holds every piece, also when the browser’s clock is behind', () => {
  const at = (ms: number) => new Date(ms).toISOString();
  const pieces: any[] = [
    { startedAt: at(1000), endedAt: null },
    { startedAt: at(1200), endedAt: at(1700) },
  ];
  expect(spanOf(pieces, 3000)).toEqual({ start: 1000, length: 2000 });
  expect(spanOf(pieces, 0)).toEqual({ start: 1000, length: 700 });
});

test('an axis of any length has one to four ticks, all inside it', () => {
  fc.assert(
    fc.property(fc.double({ min: 0, max: 11, noNaN: true }), (exponent) => {
      const length = Math.round(10 ** exponent);
      const ticks = ticksOf(length);
      expect([1, 2, 3, 4]).toContain(ticks.length);
      expect(ticks.at(-1)).toBeLessThan(length);
    }),
    { seed: 9 },
  );
});
