import { expect, test } from '@jest/globals';
import { layOut } from './layout.js';
import { progressOf } from './progress.js';

const review = {
  switch: '$review.verdict',
  cases: { ok: '$return', fine: '$return', redo: 'plan' },
  default: 'review',
};
const letters = {
  entry: 'plan',
  nodes: {
    review: { agent: 'reviewer', onComplete: review },
    plan: { agent: 'planner', onComplete: { parallel: { slots: 'topics', template: 'constructor' } } },
    constructor: { agent: 'writer', input: '{{item}}', onComplete: 'review' },
  },
};

test('arrows name their cases and lists, loops included', () => {
  expect(
    layOut(letters)
      .arrows.map(({ from, to, label }) => `${from} > ${to}: ${label}`)
      .sort(),
  ).toEqual([
    'constructor > review: ',
    'plan > constructor: topics',
    'review > $return: ok / fine',
    'review > plan: redo',
    'review > review: otherwise',
  ]);
});

test('boxes run from the entry on the left to the return on the right', () => {
  const boxes = layOut(letters).boxes.toSorted((a, b) => a.x - b.x);
  expect(boxes.map(({ id }) => id)).toEqual(['plan', 'constructor', 'review', '$return']);
  expect(boxes.filter(({ perItem }) => perItem).map(({ id }) => id)).toEqual(['constructor']);
});

test('a flow of the greatest size, with an exit at every step, is laid out in order', () => {
  const ids = Array.from({ length: 500 }, (_, index) => `n${index}`);
  const nodeOf = (id: string, index: number) => [
    id,
    {
      agent: 'a',
      onComplete: { switch: `$${id}.verdict`, cases: { quit: '$return' }, default: ids[index + 1] ?? 'n0' },
    },
  ];
  const { boxes, arrows } = layOut({ entry: 'n0', nodes: Object.fromEntries(ids.map(nodeOf)) });
  expect(boxes.toSorted((a, b) => a.x - b.x).map(({ id }) => id)).toEqual([...ids, '$return']);
  expect(arrows).toHaveLength(1000);
  expect(Math.max(...arrows.map(({ points }) => points.length))).toBeLessThan(30);
});

test('a node is running while any of its items is, and counts only its own flow’s steps', () => {
  const step = (id: string, status: string, parent = 'flow'): any => ({ id, parent, node: 'write', status });
  const steps = [step('a', 'completed'), step('b', 'running'), step('c', 'failed'), step('d', 'running', 'other')];
  expect([...progressOf({ id: 'flow', status: 'running' } as any, steps)]).toEqual([
    ['write', { status: 'running', ended: 2, total: 3, piece: steps[1] }],
  ]);
});
