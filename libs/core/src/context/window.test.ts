import { expect, test } from '@jest/globals';
import { shrinkWindow, windowFor } from './window.js';

test('a learned window holds until the model or its configured window changes', () => {
  const learned = { model: 'm', configured: 128_000, tokens: 8000 };
  expect([windowFor('m', 128_000, learned), windowFor('n', 128_000, learned), windowFor('m', 32_000, learned)]).toEqual(
    [
      { tokens: 8000, confirmed: true },
      { tokens: 128_000, confirmed: false },
      { tokens: 32_000, confirmed: false },
    ],
  );
});

test.each([
  [9000, undefined, 9000],
  [9000, 8192, 8192],
  [6000, 8192, 6000],
  [10, undefined, 2048],
  [900_000, 200_000, 128_000],
])('a refusal of %d tokens that names the limit %s leaves a window of %d', (refused, named, window) => {
  expect(shrinkWindow({ tokens: 128_000, confirmed: false }, { tokens: refused, namedLimit: named })).toBe(window);
});
