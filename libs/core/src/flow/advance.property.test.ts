import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { each, flow, items, node, on, Simulation } from '../../../../test/support/flow-simulation.js';
import type { FlowDocument, Route } from '../documents.js';
import { checkFlow } from './check.js';

const SETTINGS = { seed: 6, numRuns: 400 };
const dice = fc.infiniteStream(fc.noBias(fc.nat(9999))).map((stream) => (sides: number) => stream.next().value % sides);

type Shape =
  | { kind: 'step' }
  | { kind: 'series' | 'parallel'; parts: Shape[] }
  | { kind: 'each' | 'loop' | 'detour'; times: number; part: Shape }
  /** A loop whose branches each go back to its head. */
  | { kind: 'hub'; times: number; parts: Shape[] };

const { shape } = fc.letrec<{ shape: Shape }>((tie) => {
  const parts = fc.array(tie('shape'), { minLength: 2, maxLength: 3 });
  const times = fc.integer({ min: 1, max: 3 });
  return {
    shape: fc.oneof(
      { maxDepth: 4 },
      fc.constant({ kind: 'step' as const }),
      fc.record({ kind: fc.constantFrom('series' as const, 'parallel' as const), parts }),
      fc.record({ kind: fc.constant('each' as const), times: fc.nat(3), part: tie('shape') }),
      fc.record({ kind: fc.constantFrom('loop' as const, 'detour' as const), times, part: tie('shape') }),
      fc.record({ kind: fc.constant('hub' as const), times, parts }),
    ),
  };
});

/** Builds the flow, and works out from the shape alone how often each node must run. */
function build(whole: Shape) {
  const nodes: FlowDocument['nodes'] = {};
  const visits: Record<string, number> = {};
  const lists = new Map<string, string[]>();
  const rounds = new Map<string, number>();
  const gathered = new Map<string, string>();
  let count = 0;
  const newId = () => `n${count++}`;
  const add = (runs: number, route: Route, input = '', id = newId()) => {
    nodes[id] = node(input, route);
    visits[id] = runs;
    return id;
  };
  const addJudge = (id: string, runs: number, times: number, again: Route, ok: string) => {
    rounds.set(id, times);
    return add(runs * times, on(id, { again, ok }), `$${id}.output`, id);
  };
  const place = (shape: Shape, runs: number, next: string): string => {
    if (shape.kind === 'step') return add(runs, next);
    if (shape.kind === 'series') return shape.parts.reduce((after, part) => place(part, runs, after), next);
    const id = newId();
    if (shape.kind === 'hub') {
      const parallel = shape.parts.map((part) => place(part, runs * (shape.times - 1), id));
      return addJudge(id, runs, shape.times, { parallel }, next);
    }
    if ('parts' in shape) return add(runs, { parallel: shape.parts.map((part) => place(part, runs, next)) });
    if (shape.kind === 'detour') {
      return addJudge(id, runs, shape.times, place(shape.part, runs * (shape.times - 1), id), next);
    }
    const inner = runs * shape.times;
    if (shape.kind === 'loop') {
      const first = place(shape.part, inner, id);
      addJudge(id, runs, shape.times, first, next);
      return first;
    }
    const list = Array.from({ length: shape.times }, (_, index) => `item${index}`);
    const join = add(runs, next, `$${id}.all.output`);
    add(inner, join, '{{item}}', id);
    const planner = add(runs, each(add(inner, place(shape.part, inner, id))));
    lists.set(planner, list);
    gathered.set(join, list.join('\n\n'));
    return planner;
  };
  const entry = place(whole, 1, add(1, '$return'));
  return { nodes, entry, visits, lists, rounds, gathered };
}

test('in any finishing order, each node runs once a round and no item is dropped', () => {
  fc.assert(
    fc.property(shape, fc.integer({ min: 1, max: 6 }), dice, (whole, maxFanout, roll) => {
      const { nodes, entry, visits, lists, rounds, gathered } = build(whole);
      const document = flow(nodes, { entry, maxFanout, maxLoop: 1000 });
      expect(checkFlow(document, () => true)).toEqual([]);
      const run = new Simulation(document).run(({ node: id, input }) => {
        const times = rounds.get(id);
        if (!times) return items(...(lists.get(id) ?? []));
        const round = (Number(input) || 0) + 1;
        return { output: String(round), verdict: round % times === 0 ? 'ok' : 'again' };
      }, roll);

      expect(run.error).toBeUndefined();
      expect(Object.fromEntries(Object.keys(nodes).map((id) => [id, run.inputsOf(id).length]))).toEqual(visits);
      for (const [join, all] of gathered) expect(run.inputsOf(join)).toEqual(Array(visits[join]).fill(all));
      expect(run.mostOpen).toBeLessThanOrEqual(maxFanout);
    }),
    SETTINGS,
  );
});

const ids = ['a', 'b', 'c', 'd', 'e', 'f'];
const anId = fc.constantFrom(...ids);
const onFail = fc.constantFrom('collect' as const, undefined);
const plainRoute = fc.oneof(
  fc.constantFrom(...ids, '$return'),
  fc.record({ parallel: fc.uniqueArray(anId, { minLength: 1, maxLength: 3 }), onFail }),
  fc.tuple(anId, onFail).map((args) => each(...args)),
);
const anyNode = (id: string) =>
  fc.record({
    agent: fc.constant('echo'),
    input: anId.chain((source) => fc.constantFrom('', `$${source}.output`, `$${source}.all.output`)),
    onError: fc.constantFrom('stop' as const, 'resume' as const, 'restart' as const),
    maxRetries: fc.nat(1),
    onComplete: fc.oneof(
      plainRoute,
      fc.tuple(plainRoute, plainRoute).map(([x, y]) => on(id, { x, y }, '$return')),
    ),
  });
const anyFlow = fc.record({
  entry: anId,
  maxLoop: fc.integer({ min: 1, max: 2 }),
  maxFanout: fc.integer({ min: 1, max: 4 }),
  nodes: fc.record(Object.fromEntries(ids.map((id) => [id, anyNode(id)]))),
});

test('any graph ends exactly once, within maxFanout, and replays to the same commands', () => {
  fc.assert(
    fc.property(anyFlow, dice, (document, roll) => {
      const run = new Simulation(document).run(({ step }) => {
        if (roll(8) === 0) return new Error('boom');
        return { output: String(step), verdict: ['x', 'y', 'z'][roll(3)], ...items(...['1', '2'].slice(roll(3))) };
      }, roll);

      const endings = run.commands.filter(({ type }) => type === 'return' || type === 'fail');
      expect(endings).toEqual([run.commands.at(-1)]);
      expect(run.mostOpen).toBeLessThanOrEqual(document.maxFanout);
      expect(run.started.map(({ step }) => step)).toEqual([...run.started.keys()]);

      const replay = new Simulation(structuredClone(document));
      for (const end of [...run.ends, ...run.ends]) replay.advance(end);
      expect(replay.commands).toEqual(run.commands);
    }),
    SETTINGS,
  );
});
