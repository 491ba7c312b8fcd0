import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';
import { call, type ScriptedCall } from '#models/stand-in';
import { eventually, gate, never } from './support/signals.js';
import { callThenTell, heard, outcomeOf } from './support/tenant.js';
import { useStack } from './support/use-stack.js';

const server = (path: string) => ({
  command: process.execPath,
  args: [fileURLToPath(new URL(path, import.meta.url))],
  tenants: ['*'],
});
const AWKWARD = server('fixtures/mcp-server.mjs');
const stack = useStack({
  settings: {
    toolSeconds: 4,
    mcpServers: {
      s: AWKWARD,
      private: { ...AWKWARD, tenants: ['another'] },
      absent: { command: './no-such-program', tenants: ['*'] },
      everything: server('../node_modules/@modelcontextprotocol/server-everything/dist/index.js'),
    },
  },
});

const mcp = (tool: string, args?: object) => call(`mcp__s__${tool}`, args);

async function resultsOf(calls: ScriptedCall[], mcpServers = ['s']) {
  const t = await stack.tenant({ agents: { a: { mcpServers, reply: callThenTell(...calls) } } });
  return heard(await t.run({ agent: 'a', input: 'Go' })).results;
}

test("a turn's calls run at the same time, and their results come in call order", async () => {
  const secondHasEnded = gate();
  const t = await stack.tenant({
    agents: { a: { tools: ['pay'], reply: callThenTell(call('pay', { n: 1 }), call('pay', { n: 2 })) } },
    onTool: ({ args }) => (args.n === 1 ? secondHasEnded.then(() => args) : args),
  });
  const run = await t.start({ agent: 'a', input: 'Go', space: 'north' });
  for await (const { type } of t.client.runs.events(run.id)) if (type === 'tool.returned') secondHasEnded.open();
  expect(heard(await t.wait(run)).results).toEqual([{ n: 1 }, { n: 2 }]);
  const context = { tenant: t.id, user: 'ada', agent: 'a', space: 'north', runId: run.id, sessionId: run.session };
  expect(t.toolCalls.items).toMatchObject([context, context]);
  expect(new Set(t.toolCalls.items.map(({ idempotencyKey }) => idempotencyKey)).size).toBe(2);
});

test('a throw, a timeout, a missing tool and odd text each reach the model, and the task goes on', async () => {
  const odd = 'half \ud83d, a null \0 and "quotes"';
  const calls = [call('pay', { throws: true }), call('pay', { hangs: true }), call('save'), call('pay', { odd })];
  const t = await stack.tenant({
    agents: { a: { tools: ['pay'], reply: callThenTell(...calls) } },
    onTool: ({ args }) => (args.throws ? Promise.reject(new Error('No funds')) : args.hangs ? never : args),
  });
  expect(heard(await t.run({ agent: 'a', input: 'Go' })).results).toMatchObject([
    { error: { code: 'tool_error', message: 'No funds' } },
    { error: { code: 'tool_timeout' } },
    { error: { code: 'tool_not_allowed' } },
    { odd },
  ]);
  const hung = await t.toolCalls.find(({ args }) => args.hangs);
  await hung.aborted;
});

test('a cancel aborts tools and MCP calls, starts none that were due, and leaves the conversation usable', async () => {
  const calls = [call('pay'), mcp('hang', { entry: 'cancel me' }), mcp('append', { entry: 'too late' })];
  const t = await stack.tenant({
    agents: { a: { tools: ['pay'], mcpServers: ['s'], reply: callThenTell(...calls) } },
    onTool: () => never,
  });
  const journal = async (): Promise<string[]> => (await resultsOf([mcp('journal')]))[0];
  const { id, session } = await t.start({ agent: 'a', input: 'Go' });
  const paying = await t.toolCalls.nth(1);
  await eventually(journal, (entries) => entries.includes('started cancel me'));
  await t.client.runs.cancel(id);
  await paying.aborted;
  expect(await eventually(journal, (entries) => entries.includes('cancelled cancel me'))).not.toContain('too late');
  const { results } = heard(await t.run({ session, input: 'What happened?' }));
  expect(results.map(outcomeOf)).toEqual(['cancelled', 'cancelled', 'cancelled']);
});

test('calls to one MCP server run in order, but reads run together', async () => {
  const writes = [mcp('append', { entry: 'slow', afterMs: 100 }), mcp('append', { entry: 'quick' })];
  const results = await resultsOf([
    ...writes,
    mcp('meet', { place: 'x' }),
    mcp('meet', { place: 'x' }),
    mcp('journal'),
  ]);
  expect([results[2], results[3], results[4].slice(-2)]).toEqual(['met', 'met', ['slow', 'quick']]);
});

test('an MCP server learns whom a call is for, and is started again after it died', async () => {
  const [before, death, after] = await resultsOf([mcp('context'), mcp('die'), mcp('context')]);
  expect(before).toMatchObject({ tenant: expect.stringMatching(/^tenant-/), user: 'ada', agent: 'a' });
  expect(death.error).toEqual({ code: 'tool_error', message: expect.stringContaining('went away') });
  expect(after.pid).toEqual(expect.any(Number));
  expect(after.pid).not.toBe(before.pid);
});

test("the reference server works, beside one that does not start and one that is another tenant's", async () => {
  const sum = (args: object) => call('mcp__everything__get-sum', args);
  const calls = [
    sum({ a: 1, b: 2 }),
    sum({ a: 'one' }),
    call('mcp__everything__get-env'),
    call('mcp__private__context'),
  ];
  const [good, bad, environment, foreign] = await resultsOf(calls, ['*']);
  expect([good, outcomeOf(bad), outcomeOf(foreign)]).toEqual([
    expect.stringContaining('is 3'),
    'invalid_arguments',
    'tool_not_allowed',
  ]);
  expect(Object.keys(environment).filter((name) => /^(BATON|OPENAI|REDIS)/.test(name))).toEqual([]);
  await stack.process('all').says(/"server":"absent".*ENOENT/);
});

test.each([['mcp__s__files.read'], ['mcp__s__files*'], ['mcp__S'], ['*']])(
  'an MCP tool whose name had to be changed needs approval under %s',
  async (entry) => {
    const renamed = (tools: string[]) => tools.find((name) => name.startsWith('mcp__s__files_read_'))!;
    const t = await stack.tenant({
      agents: {
        a: {
          mcpServers: ['s'],
          approve: [entry],
          reply: ({ tools, turn, last }) => (turn ? last : call(renamed(tools))),
        },
      },
    });
    const { id, requests } = await t.client.run({ agent: 'a', input: 'Go' });
    await t.client.runs.answer(requests[0]!, { approved: true });
    expect((await t.wait({ id })).output).toBe('dotted');
  },
);

test('an entry of approve that matches no MCP tool is reported', async () => {
  const t = await stack.tenant({ agents: { a: { mcpServers: ['s'], approve: ['mcp__s__die', 'mcp__s__apend'] } } });
  await t.run({ agent: 'a', input: 'Go' });
  await stack.process('all').says(/"entries":\["mcp__s__apend"\]/);
});

test('only the listed skills are named in the prompt and can be loaded, and loading changes no prompt', async () => {
  const skill = (name: string) => ({ description: `About ${name}`, body: `Body of ${name}` });
  const reply = callThenTell(call('Skill', { name: 'REFUNDS' }), call('Skill', { name: 'secrets' }));
  const t = await stack.tenant({
    skills: { refunds: skill('refunds'), secrets: skill('secrets') },
    agents: { a: { skills: ['refunds'], reply } },
  });
  expect(heard(await t.run({ agent: 'a', input: 'Go' })).results).toMatchObject([
    { text: 'Body of refunds' },
    { error: { code: 'unknown_skill', message: expect.stringContaining('"refunds"') } },
  ]);
  const [first, second] = t.seen('a').items;
  expect(first?.system).toMatch(/^(?!.*(Body|secrets)).*refunds: About refunds/s);
  expect([second?.system, second?.body.tools]).toEqual([first?.system, first?.body.tools]);
});
