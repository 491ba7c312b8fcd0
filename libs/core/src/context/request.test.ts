import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { objectionTo } from '#models/stand-in/strictness';
import { calling, mail, result, saying, someText } from '../../../../test/fixtures/transcripts.js';
import { afterOverflow, type Attempt } from '../attempts.js';
import type { ChatMessage } from '../chat.js';
import type { Entry } from '../transcript.js';
import { type Context, planRequest, type RequestPlan } from './request.js';
import { shrinkWindow } from './window.js';

const SYSTEM = 'Be good.';
const words = (tokens: number) => 'six777 '.repeat(tokens / 2);
const contextOf = (entries: Entry[], more: Partial<Context> = {}): Context => ({
  system: SYSTEM,
  fixedTokens: 300,
  entries,
  taskStart: 0,
  window: { tokens: 10_000, confirmed: false },
  ...more,
});
const chat = (turns: number, tokens: number) =>
  Array.from({ length: turns }, () => [{ user: words(tokens) }, saying('Yes')]).flat();

test('what fits is sent whole, after the prompt and the summary', () => {
  expect(planRequest(contextOf([{ user: 'Hi' }], { summary: 'Earlier' }))).toMatchObject({
    type: 'ask',
    messages: [{ content: SYSTEM }, { role: 'user', content: expect.stringMatching(/Earlier$/) }, { content: 'Hi' }],
  });
});

test('the oldest turns are summarised, with the summary before them', () => {
  const entries = [{ user: 'OLDEST' }, saying('Yes'), ...chat(8, 1000), { user: 'NEWEST' }];
  const plan = planRequest(contextOf(entries, { summary: 'EARLIER', taskStart: entries.length - 1 }));
  expect(plan).toMatchObject({ type: 'summarise', count: 12 });
  expect(JSON.stringify(plan)).toMatch(/^(?!.*NEWEST).*EARLIER.*OLDEST/);
});

test('a message that is too long for the summary request keeps both its ends', () => {
  const entries = [{ user: `START ${words(9000)} END` }, saying('Yes'), { user: 'Go on' }];
  expect(JSON.stringify(planRequest(contextOf(entries, { taskStart: 2 })))).toMatch(/START.*left out.*END/);
});

const recapOf = (context: Context, answer: string) =>
  (planRequest(context) as Extract<RequestPlan, { type: 'summarise' }>).recap(answer);

test("a task's first message is kept word for word until the summary of another task", () => {
  const entries = [{ user: 'NEW TASK' }, ...chat(9, 1000)];
  const taskAfter = (taskStart: number) => recapOf(contextOf(entries, { task: 'OLD TASK', taskStart }), 'S').task;
  expect([0, -1, entries.length - 2].map(taskAfter)).toEqual(['NEW TASK', 'OLD TASK', undefined]);
});

test('an empty summary does not wipe out the one before', () => {
  expect(recapOf(contextOf(chat(9, 1000), { summary: 'EARLIER' }), ' ').summary).toMatch(/EARLIER.*Yes$/s);
});

test('mail that does not fit waits, but one message is always read', () => {
  const mails = (count: number, tokens: number) => Array.from({ length: count }, () => mail('m', words(tokens)));
  expect(planRequest(contextOf(mails(10, 1000)))).toEqual({ type: 'holdBack', count: 3 });
  expect(planRequest(contextOf(mails(2, 20_000)))).toEqual({ type: 'holdBack', count: 1 });
  expect(planRequest(contextOf(mails(1, 20_000))).type).toBe('ask');
});

interface Provider {
  limit: number;
  bytesPerToken: number;
  namesLimit: boolean;
}

/** Plans, summarises and shrinks until the provider takes a request. What is held back goes into the mailbox. */
function takeTurn(context: Context, mailbox: Entry[], { limit, bytesPerToken, namesLimit }: Provider): ChatMessage[] {
  let attempt: Attempt = {};
  for (;;) {
    const plan = planRequest({ ...context, tooLong: attempt.tooLong });
    if (plan.type === 'holdBack') {
      mailbox.unshift(...context.entries.slice(-plan.count));
      context.entries = context.entries.slice(0, -plan.count);
      continue;
    }
    expect(objectionTo({ model: 'm', messages: plan.messages })).toBeUndefined();
    const bytes = Buffer.byteLength(plan.messages.map(({ content }) => content).join(''));
    if (bytes / bytesPerToken > limit) {
      const next = afterOverflow({ attempt, models: ['m'], message: 'too long' }, plan.tokens);
      if (next.type === 'fail') throw new Error(`Gave up at ${plan.tokens} tokens, in a window of ${limit}.`);
      const overflow = {
        tokens: plan.tokens,
        namedLimit: namesLimit ? limit : undefined,
        isRepeat: !!attempt.overflows,
      };
      context.window = { tokens: shrinkWindow(context.window, overflow), confirmed: true };
      attempt = next.attempt;
    } else if (plan.type === 'summarise') {
      Object.assign(context, plan.recap(words(5000)));
      context.entries = context.entries.slice(plan.count);
      context.taskStart -= plan.count;
    } else return plan.messages;
  }
}

test('a window that is 250 times too large is found within one call, though the provider names no limit', () => {
  const mails = Array.from({ length: 1000 }, () => mail('m', words(1000)));
  const context = contextOf(mails, { window: { tokens: 1_000_000, confirmed: false } });
  const mailbox: Entry[] = [];
  const messages = takeTurn(context, mailbox, { limit: 4000, bytesPerToken: 3.5, namesLimit: false });
  expect(messages.length - 1 + mailbox.length).toBe(1000);
});

test('whatever arrives and however wrong the configured window, every message is read once and in order', () => {
  const provider = fc.record({
    limit: fc.constantFrom(4096, 8192, 32_768),
    bytesPerToken: fc.constantFrom(2, 3.5, 5),
    namesLimit: fc.boolean(),
  });
  const turn = fc.record({
    arrivals: fc.array(fc.tuple(fc.constantFrom(mail, result), someText(30_000)), { maxLength: 5 }),
    results: fc.array(someText(60_000), { maxLength: 4 }),
  });
  const turns = fc.array(turn, { minLength: 5, maxLength: 15 });
  const property = fc.property(provider, fc.constantFrom(4096, 128_000), turns, (provider, tokens, turns) => {
    const context = contextOf([{ user: 'Go' }], { window: { tokens, confirmed: false } });
    const [mailbox, sent, read]: [Entry[], string[], string[]] = [[], [], []];
    for (let index = 0; index < turns.length || mailbox.length > 0; index++) {
      const { arrivals = [], results = [] } = turns[index] ?? {};
      for (const [envelope, text] of arrivals) mailbox.push(envelope(`e${sent.push(`e${sent.length + 1}`)}`, text));
      context.entries = [...context.entries, ...mailbox.splice(0)];
      const messages = takeTurn(context, mailbox, provider);
      expect(messages[1]?.content).toMatch(/(^|\n)Go$/);
      const unanswered = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
      read.push(...unanswered.flatMap(({ content }) => /^{"type":"\w+","id":"(e\d+)"/.exec(content!)?.[1] ?? []));
      const ids = results.map((_, position) => `c${index}_${position}`);
      const answer = ids.length > 0 ? calling(...ids) : saying('Noted');
      context.entries = [...context.entries, answer, ...results.map((tool) => ({ tool }))];
    }
    expect(read).toEqual(sent);
  });
  fc.assert(property, { seed: 1, numRuns: 30, endOnFailure: true });
});
