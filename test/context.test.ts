import { expect, test } from '@jest/globals';
import {
  call,
  chunk,
  httpError,
  rawChunks,
  type Script,
  type ScriptedCall,
  type ScriptedRequest,
} from '#models/stand-in';
import { gate, range } from './support/signals.js';
import { callThenTell } from './support/tenant.js';
import { useStack } from './support/use-stack.js';

const WINDOW = 8000;
const stack = useStack({ settings: { models: { known: { model: 'tenant-1/a', contextWindow: WINDOW } } } });

const words = (count: number) => 'word '.repeat(count);
const isSummary = ({ last }: ScriptedRequest) => last.endsWith('Write the summary now.');
const isTooLong = ({ body }: ScriptedRequest) => JSON.stringify(body).length > WINDOW * 4;

/** A model with a small window, whose refusals do not say how small. */
const small =
  (script: Script, summarise: Script = () => 'SUMMARY'): Script =>
  (request) => {
    if (isTooLong(request)) return httpError(400, { error: { code: 'context_length_exceeded' } });
    return isSummary(request) ? summarise(request) : script(request);
  };

test('with a known window, a long task is summarised before the provider objects, and keeps its own words', async () => {
  let turns = 0;
  const reply = small(() => (++turns <= 30 ? [call('lookup'), call('lookup')] : 'Done'));
  const t = await stack.tenant({
    agents: { a: { model: 'known', tools: ['lookup'], reply } },
    onTool: () => words(400),
  });
  const run = await t.run({ agent: 'a', input: 'THE TASK' });
  const requests = t.seen('a').items;
  expect(requests.filter(isTooLong)).toEqual([]);
  expect(requests.filter(isSummary).length).toBeGreaterThan(4);
  expect(requests.filter(isSummary).flatMap(({ tools }) => tools)).toEqual([]);
  expect(requests.at(-1)?.prompt).toMatch(/SUMMARY.*THE TASK$/s);
  expect(run.usage.turns).toBe(requests.length);
  expect(await t.client.sessions.messages(run.session).all()).toHaveLength(1 + 30 * 3 + 1);
});

test('a member works through many windows, and learns their size once', async () => {
  const reply = small(({ results, inbox }) =>
    inbox.length > 0 ? call('lookup', { job: inbox[0]!.message.slice(0, 6) }) : `did ${results[0].job}`,
  );
  const jobs = range(40).map((job) => `job ${job}`.padEnd(6));
  const queue = jobs.map((job) =>
    call('Mail', { address: 'crew/member', delivery: 'queue', message: job + words(500) }),
  );
  const boss: Script = ({ turn, received }) => (turn === 0 ? queue : received.map(({ output }) => output).join());
  const t = await stack.tenant({
    agents: { boss: { tools: ['Mail'], reply: boss } },
    teams: { crew: { agents: { member: { tools: ['lookup'], reply } } } },
  });
  const run = await t.run({ agent: 'boss', input: 'Go' });
  expect(run.output).toBe(jobs.map((job) => `did ${job}`).join());
  const requests = t.seen('member').items;
  expect(requests.filter(isSummary).length).toBeGreaterThan(4);
  expect(requests.filter(isTooLong).length).toBeLessThanOrEqual(2);
  expect(new Set(requests.filter((each) => !isSummary(each)).map(({ system }) => system)).size).toBe(1);
});

test('a flood of mail that is several windows long is read whole, once and in order', async () => {
  const flooded = gate();
  const read: string[] = [];
  const mails = range(300).map((index) => `${index} ${words(50)}`);
  const reply = small(({ inbox, last }) => {
    read.push(...inbox.map(({ message }) => message));
    return last === 'Wait' ? call('lookup') : 'Noted';
  });
  const send: Script = ({ turn }) => [
    'Sending',
    ...mails.slice(turn * 100, (turn + 1) * 100).map((message) => call('Mail', { address: 'crew', message })),
  ];
  const t = await stack.tenant({
    agents: { boss: { tools: ['Mail'], reply: send } },
    teams: { crew: { agents: { member: { tools: ['lookup'], reply } } } },
    onTool: () => flooded,
  });
  const busy = await t.start({ to: 'crew', input: 'Wait' });
  await t.toolCalls.nth(1);
  const flood = await t.start({ agent: 'boss', input: 'Go' });
  await t.seen('boss').nth(4);
  flooded.open();
  expect([(await t.wait(busy)).status, (await t.wait(flood)).status]).toEqual(['completed', 'completed']);
  expect(read).toEqual(mails);
});

/** Starts some work, and pages through what comes back. */
function reader(start: ScriptedCall, pages: string[]): Script {
  return small(({ last, inbox, results }) => {
    if (last === 'Go') return start;
    const got = inbox[0] ?? results[0];
    if (got.status === 'started') return 'Waiting';
    pages.push(got.text ?? got.output ?? got.message);
    const [, id = got.id, offset = got.nextOffset] = /id "(.+)" and offset (\d+)/.exec(got.note) ?? [];
    return offset ? call('ReadResult', { id, offset: Number(offset) }) : 'Read';
  });
}

const LONG = range(5000)
  .map((line) => `"line" ${line} 雨🌧`)
  .join('\n');

test.each([
  ["a tool's result", call('lookup'), JSON.stringify({ LONG })],
  ["a worker's Result", call('Delegate', { agent: 'writer', prompt: 'Write', wait: true }), LONG],
  ["a background worker's Result", call('Delegate', { agent: 'writer', prompt: 'Write' }), LONG],
])('%s that is too long can be read to its end, also once it has been summarised', async (_, start, whole) => {
  const pages: string[] = [];
  const t = await stack.tenant({
    agents: { writer: { reply: () => LONG }, a: { root: true, tools: ['lookup'], reply: reader(start, pages) } },
    onTool: () => ({ LONG }),
  });
  await t.run({ agent: 'a', input: 'Go' });
  expect(pages.join('')).toBe(whole);
  expect(t.seen('a').items.filter(isSummary)).not.toEqual([]);
});

test('a mail that is longer than the window can be read to its end', async () => {
  const pages: string[] = [];
  const t = await stack.tenant({
    agents: { boss: { tools: ['Mail'], reply: callThenTell(call('Mail', { address: 'crew', message: LONG })) } },
    teams: { crew: { agents: { member: { reply: reader(call('lookup'), pages) } } } },
  });
  await t.run({ agent: 'boss', input: 'Go' });
  expect(pages.join('')).toBe(LONG);
});

test('an input that cannot fit fails with the words of the provider, and the conversation goes on', async () => {
  const t = await stack.tenant({ agents: { a: { reply: small(() => 'Yes') } } });
  const { session, error } = await t.client.run({ agent: 'a', input: words(50_000) });
  expect(error).toEqual({ code: 'model_error', message: expect.stringContaining('context_length_exceeded') });
  expect((await t.run({ session, input: 'Shorter' })).output).toBe('Yes');
});

test.each<[string, Script]>([
  ['empty', () => ''],
  ['cut off', () => rawChunks([chunk({ content: 'The user' }, 'length')])],
])('a summary that is %s neither stops the conversation nor wipes its memory', async (_, summarise) => {
  const t = await stack.tenant({ agents: { a: { reply: small(() => 'Yes', summarise) } } });
  const { session } = await t.run({ agent: 'a', input: 'FIRST WORDS' });
  for (let count = 0; count < 8; count++) await t.run({ session, input: words(1500) });
  expect(t.seen('a').items.at(-1)?.prompt).toMatch(/^Summary.*FIRST WORDS/s);
});

test('a refusal that no shorter request can cure does not leave the session with a tiny window', async () => {
  let isMisconfigured = true;
  const reply = () => (isMisconfigured ? httpError(400, 'max_tokens is above the maximum context length') : 'Yes');
  const t = await stack.tenant({ agents: { a: { reply } } });
  const { session } = await t.client.run({ agent: 'a', input: 'Go' });
  isMisconfigured = false;
  for (let count = 0; count < 2; count++) await t.run({ session, input: words(5000) });
  expect(t.seen('a').items.filter(isSummary)).toEqual([]);
});
