import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Batches } from './batches.js';
import type { Store } from './store.js';

test('each request gets its own result or error, in order within its shard, from few calls', async () => {
  const requests = fc.array(fc.record({ shard: fc.nat(2), fails: fc.boolean() }), { maxLength: 80, size: 'max' });
  const property = fc.asyncProperty(requests, async (given) => {
    const calls: [number, number[]][] = [];
    const script = async (_name: string, shard: number, indexes: number[]) => {
      calls.push([shard, indexes]);
      return indexes.map((index) => (given[index]!.fails ? { thrown: `bad ${index}` } : index));
    };
    const batches = new Batches<number, number>({ script } as unknown as Store, 'commit');
    const results = given.map(({ shard }, index) => batches.send(shard, index).catch(({ message }) => message));

    expect(await Promise.all(results)).toEqual(
      given.map(({ fails }, index) => (fails ? `commit: bad ${index}` : index)),
    );
    for (const shard of [0, 1, 2]) {
      const sent = calls.filter(([to]) => to === shard).map(([, indexes]) => indexes);
      const expected = [...given.keys()].filter((index) => given[index]!.shard === shard);
      expect([sent.flat(), sent.length]).toEqual([expected, Math.ceil(expected.length / 16)]);
    }
  });
  await fc.assert(property, { seed: 4 });
});
