import { expect, test } from '@jest/globals';
import { stripVTControlCharacters } from 'node:util';
import { fit, layOut, lineOf } from './tree-lines.js';

const at = (seconds: number) => new Date(seconds * 1000).toISOString();
const usage = { turns: 1, inputTokens: 1000, outputTokens: 200 };

function rowsOf(...pieces: [id: string, parent: string | null, more?: object][]) {
  const common = { kind: 'delegate', status: 'completed', usage, startedAt: at(0), endedAt: at(2) };
  return layOut(
    new Map(pieces.map(([id, parent, more]) => [id, { id, parent, target: id, ...common, ...more } as any])),
  );
}

test('a tree shows each piece under its parent, with its hand-off, tokens, time and outcome', () => {
  const rows = rowsOf(
    ['boss', null, { kind: 'input', status: 'running', endedAt: null }],
    ['letters', 'boss', { kind: 'flow' }],
    ['slow', 'boss', { status: 'timeout', result: { error: { code: 'timeout', message: 'Too\nlate.' } } }],
    ['reviewer', 'letters', { kind: 'step', node: 'review', item: 2, result: { verdict: 'revise' } }],
  );
  expect(rows.map((row) => stripVTControlCharacters(lineOf(row, 5000, 'So far')))).toEqual([
    '⠋ boss  1,200 tokens · 5.0s  So far',
    '├─ ✓ letters  flow · 1,200 tokens · 2.0s',
    '│  └─ ✓ reviewer  step review #2 · 1,200 tokens · 2.0s  verdict: revise',
    '└─ ✗ slow  delegate · 1,200 tokens · 2.0s  timeout: Too late.',
  ]);
});

test('a small screen keeps what still runs, then the latest', () => {
  const rows = rowsOf(['a', null, { status: 'running' }], ['b', 'a'], ['c', 'a'], ['d', 'a']);
  expect(fit(rows, 2).map(({ piece }) => piece.id)).toEqual(['a', 'd']);
});

test('a chain of any depth is laid out, and its indent is bounded', () => {
  const rows = rowsOf(...Array.from({ length: 20_000 }, (_, n) => [`${n}`, `${n - 1}`] as [string, string]));
  expect(rows).toHaveLength(20_000);
  expect(rows.at(-1).branch.length).toBeLessThan(40);
});
