import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { type OrderedCall, startable } from './order.js';

const read = (lane?: string): OrderedCall => ({ state: 't', tool: { lane, readOnly: true } });
const write = (lane?: string): OrderedCall => ({ state: 't', tool: { lane, readOnly: false } });

test.each<[string, OrderedCall[], number[]]>([
  ['calls without a lane start together', [write(), write(), { state: 't' }], [0, 1, 2]],
  ['reads start together, up to the first write', [read('a'), read('a'), write('a'), read('a')], [0, 1]],
  ['lanes do not hold each other up', [write('a'), write('a'), write('b')], [0, 2]],
  ['a write that waits for approval holds up its lane', [{ ...write('a'), state: 'w' }, read('a'), read('b')], [2]],
  ['a call that is done holds up nothing', [{ ...write('a'), state: 'd' }, write('a')], [1]],
])('%s', (_, calls, positions) => {
  expect(startable(calls)).toEqual(positions);
});

test('in whatever order calls end, all run, and none overtakes one that it could disturb', () => {
  const tool = fc.record({ lane: fc.constantFrom('a', 'b', undefined), readOnly: fc.boolean() });
  const property = fc.property(fc.array(tool), fc.infiniteStream(fc.nat()), (tools, choices) => {
    const calls = tools.map((each) => ({ state: 't' as OrderedCall['state'], tool: each }));
    for (let ended = 0; ended < calls.length; ended++) {
      for (const position of startable(calls)) {
        const { lane, readOnly } = tools[position]!;
        const earlier = calls.slice(0, position).filter((call) => lane && call.tool.lane === lane);
        expect(earlier.filter((call) => call.state !== 'd' && !(readOnly && call.tool.readOnly))).toEqual([]);
        calls[position]!.state = 's';
      }
      const running = calls.filter(({ state }) => state === 's');
      expect(running).not.toEqual([]);
      running[choices.next().value % running.length]!.state = 'd';
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
