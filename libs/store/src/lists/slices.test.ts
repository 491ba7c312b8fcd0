import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { inListOrder, mergeSlices, pageUpTo, rangeOf } from './slices.js';

test('paging through shards that stop where they like gives each match once, in order', () => {
  const entry = fc.record({ score: fc.nat(4), shard: fc.nat(3), matches: fc.boolean() });
  const limits = fc.integer({ min: 1, max: 6 });
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 60, size: 'max' }), limits, limits, (entries, limit, effort) => {
      const all = entries.map((each, index) => ({ ...each, id: `id-${index}` })).sort(inListOrder);
      const paged: string[] = [];
      let cursor: string | undefined;
      do {
        const { after, count } = rangeOf({ cursor, limit });
        const slices = [0, 1, 2, 3].map((shard) => {
          const ahead = all.filter((each) => each.shard === shard && (!after || inListOrder(each, after) > 0));
          const found = ahead.slice(0, effort).filter(({ matches }) => matches);
          return { found, reached: ahead.length > effort ? ahead[effort - 1]! : null };
        });
        const { found, reached } = mergeSlices(slices, count);
        expect(found.length).toBeLessThanOrEqual(limit);
        paged.push(...found.map(({ id }) => id));
        cursor = pageUpTo([], reached).next;
      } while (cursor);
      expect(paged).toEqual(all.filter(({ matches }) => matches).map(({ id }) => id));
    }),
    { seed: 1 },
  );
});

test.each(['', 'x', '12', Buffer.from('1.\n').toString('base64url')])('the cursor %j is refused', (cursor) => {
  expect(() => rangeOf({ cursor })).toThrow(/cursor/);
});
