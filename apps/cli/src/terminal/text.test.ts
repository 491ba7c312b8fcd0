import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { table } from './table.js';
import { duration, harmless, harmlessJson, oneLine } from './text.js';

const pieces = fc.constantFrom(
  '\x1b',
  '[',
  ']',
  '2J',
  '0;',
  '\x07',
  '\r',
  '\n',
  '\x9b',
  '\u202e',
  'é',
  '🙂',
  ' ',
  '\\',
);
const nasty = fc.string({ unit: pieces, maxLength: 40 });
const OBEYED = ['\x1b', '\x07', '\r', '\x9b', '\u202e'];
const obeyedIn = (text: string) => OBEYED.filter((character) => text.includes(character));

test('no text can steer the terminal, and JSON keeps its value', () => {
  fc.assert(
    fc.property(nasty, (text) => {
      expect(obeyedIn(harmless(text) + oneLine(text, 9) + harmlessJson(text))).toEqual([]);
      expect(JSON.parse(harmlessJson({ text }))).toEqual({ text });
      expect(oneLine(text, 9)).toMatch(/^.{0,9}$/u);
    }),
    { seed: 8 },
  );
  expect(harmless('\x1b[31mred\x1b[0m\tand\n\x1b]0;title\x07plain')).toBe('red\tand\nplain');
});

test('durations keep to two units', () => {
  expect([-5, 1234, 61_000, 3_660_000, 200_000_000].map(duration)).toEqual(['0.0s', '1.2s', '1m01s', '1h01m', '2d']);
});

test('columns line up with wide characters in them', () => {
  expect(
    table([
      ['顧客', 'a'],
      ['x', 'b'],
    ]),
  ).toBe('顧客  a\nx     b');
});
