import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { issuePass, isValidPass } from './passes.js';

const NOW = 1_800_000_000_000;
const link = issuePass('secret', 'link', NOW);

test('a link holds for a minute, under its own secret, and is no cookie', () => {
  expect(isValidPass('secret', 'link', link, NOW + 59_999)).toBe(true);
  expect(isValidPass('secret', 'link', link, NOW + 60_000)).toBe(false);
  expect(isValidPass('another', 'link', link, NOW)).toBe(false);
  expect(isValidPass('secret', 'cookie', link, NOW)).toBe(false);
});

test('a pass with any change is refused', () => {
  const edits = fc.tuple(fc.nat(link.length), fc.nat(3), fc.string({ unit: 'binary', maxLength: 3 }));
  fc.assert(
    fc.property(edits, ([at, cut, text]) => {
      const edited = link.slice(0, at) + text + link.slice(at + cut);
      return isValidPass('secret', 'link', edited, NOW) === (edited === link);
    }),
    { seed: 1, numRuns: 500 },
  );
});
