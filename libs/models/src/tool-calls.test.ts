import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { ToolCallJoiner } from './tool-calls.js';

const someCall = fc.record({
  name: fc.constantFrom('read', 'write'),
  args: fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 })).map((args) => JSON.stringify(args)),
  pieceLength: fc.integer({ min: 1, max: 30 }),
});
const someDialect = fc.record({
  index: fc.constantFrom('counted', 'always zero', 'none'),
  id: fc.constantFrom('first piece', 'every piece', 'none'),
  nameInEveryPiece: fc.boolean(),
});

test('calls come out whole, however a server numbers, names and splits them', () => {
  const property = fc.property(fc.array(someCall, { maxLength: 5 }), someDialect, (calls, dialect) => {
    const joiner = new ToolCallJoiner();
    for (const [position, { name, args, pieceLength }] of calls.entries()) {
      for (let start = 0; start < args.length; start += pieceLength) {
        const hasId = dialect.id === 'every piece' || (dialect.id === 'first piece' && start === 0);
        joiner.add([
          {
            index: { counted: position, 'always zero': 0, none: undefined }[dialect.index],
            id: hasId ? `id${position}` : undefined,
            function: {
              name: start === 0 || dialect.nameInEveryPiece ? name : undefined,
              arguments: args.slice(start, start + pieceLength),
            },
          },
        ]);
      }
    }
    const joined = joiner.finish(false);
    expect(joined.map((call) => call.function)).toEqual(calls.map(({ name, args }) => ({ name, arguments: args })));
    expect(new Set(joined.map((call) => call.id)).size).toBe(calls.length);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
