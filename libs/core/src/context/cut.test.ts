import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { calling, mail, result, someText } from '../../../../test/fixtures/transcripts.js';
import { type Entry, findText } from '../transcript.js';
import { pageOf, toContext } from './cut.js';
import { tokensIn } from './tokens.js';

const WINDOW = { tokens: 4000, confirmed: false };
const LONG = 'word '.repeat(4000);

const shown = (entries: Entry[], window = WINDOW) => toContext(entries, window).map(({ content }) => content ?? '');
const turnWith = (results: Entry[]) => [calling(...results.map((_, position) => `c${position}`)), ...results];

test("one turn's results share the room, and short ones stay whole", () => {
  const property = fc.property(fc.array(someText(9000), { minLength: 1, maxLength: 12 }), (texts) => {
    const results = shown(turnWith([{ tool: 'short' }, ...texts.map((tool) => ({ tool }))])).slice(1);
    expect(results[0]).toBe('short');
    expect(Math.max(...results.map(tokensIn))).toBeLessThan(WINDOW.tokens * 0.26);
    expect(tokensIn(results.join(''))).toBeLessThan(WINDOW.tokens * 0.47);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('following the note and the pages gives the whole text, even if the pages are cut in their turn', () => {
  const property = fc.property(someText(20_000), fc.nat(5), (text, rivals) => {
    const entries = turnWith([{ tool: LONG + text }]);
    const first = JSON.parse(shown(entries)[1]!);
    const [, id, start] = /id "(.+)" and offset (\d+)/.exec(first.note)!;
    let read = first.text;
    for (let offset = Number(start); offset !== undefined;) {
      const tool = pageOf(id!, findText(entries, id!)!, offset, WINDOW);
      const page = JSON.parse(shown(turnWith([{ tool }, ...Array(rivals).fill({ tool: LONG })]))[1]!);
      read += page.text;
      offset = page.nextOffset;
    }
    expect(read).toBe(LONG + text);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('a cut Result is still a Result', () => {
  expect(JSON.parse(shown([result('w1', LONG)])[0]!)).toMatchObject({
    type: 'result',
    id: 'w1',
    status: 'completed',
    output: expect.stringMatching(/^word /),
    note: expect.stringContaining('of 20000 characters'),
  });
});

test('a Result that is long outside its output is cut too, and says whose it is', () => {
  const entries = [result('w1', '', { status: 'failed', error: { code: 'model_error', message: LONG } })];
  const [content] = shown(entries);
  expect(tokensIn(content!)).toBeLessThan(WINDOW.tokens * 0.26);
  expect(JSON.parse(content!)).toMatchObject({ type: 'result', id: 'w1', status: 'failed' });
  expect(findText(entries, 'w1')).toContain(LONG);
});

test("mail is cut only once a provider has confirmed the window, and a user's words never are", () => {
  const entries = [mail('m1', LONG), { user: LONG }];
  expect(JSON.parse(shown(entries)[0]!).message).toBe(LONG);
  const [cutMail, input] = shown(entries, { ...WINDOW, confirmed: true });
  expect(JSON.parse(cutMail!)).toMatchObject({ type: 'mail', from: 'team/lead', note: expect.stringContaining('m1') });
  expect(input).toBe(LONG);
});

test('a result is not replaced by a note that is longer', () => {
  const results = Array(128).fill({ tool: 'x'.repeat(100) });
  expect(shown(turnWith(results)).slice(1)).toEqual(Array(128).fill('x'.repeat(100)));
});

test('a page past the end is empty and the last', () => {
  expect(pageOf('c', 'abc', 9, WINDOW)).toEqual({ status: 'completed', id: 'c', offset: 9, length: 3, text: '' });
});
