import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { someText } from '../../../../test/fixtures/transcripts.js';
import { clip, clipForJson, clipMiddle, tokensIn } from './tokens.js';

const forAll = (check: (text: string, tokens: number) => void) =>
  fc.assert(fc.property(someText(2000), fc.integer({ min: 20, max: 600 }), check), { seed: 1, numRuns: 300 });

test('a clip is the longest start that fits, in whole characters', () => {
  forAll((text, tokens) => {
    const shown = clip(text, tokens);
    const [next = ''] = text.slice(shown.length);
    expect([text.startsWith(shown), shown.isWellFormed(), tokensIn(shown) <= tokens]).toEqual([true, true, true]);
    expect(shown === text || tokensIn(shown + next) > tokens).toBe(true);
  });
});

test('a clip for JSON fits once it is escaped, and is never empty', () => {
  forAll((text, tokens) => {
    const shown = clipForJson(text, tokens);
    expect([text.startsWith(shown), shown.isWellFormed(), shown === '']).toEqual([true, true, text === '']);
    expect(tokensIn(JSON.stringify(shown))).toBeLessThanOrEqual(tokens);
  });
});

test('a clip of the middle keeps both ends', () => {
  forAll((text, tokens) => {
    const shown = clipMiddle(`<${text}>`, tokens);
    expect(shown).toMatch(/^<.*>$/s);
    // The end may begin inside a character, whose rest becomes up to three replacement characters.
    expect(tokensIn(shown)).toBeLessThanOrEqual(tokens + 2);
  });
});
