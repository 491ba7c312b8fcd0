import { describe, expect, test } from '@jest/globals';
import { call, httpError } from '#models/stand-in';
import { gate, never, range } from './support/signals.js';
import { callThenTell, heard, outcomeOf } from './support/tenant.js';
import { useOwnStacks, useStack } from './support/use-stack.js';

const delegate = (agent: string, prompt = 'work') => call('delegate', { agent, prompt });

describe('blocking delegation', () => {
  const stack = useStack({ services: ['gateway', 'coordinator', 'worker'] });

  test('workers run at the same time, and their Results come in call order', async () => {
    const allStarted = gate();
    const t = await stack.tenant({
      agents: {
        lead: { targets: ['clerk'], reply: callThenTell(...range(5).map((n) => delegate('clerk', `file ${n}`))) },
        clerk: {
          reply: async ({ prompt }) => {
            if (t.seen('clerk').count === 5) allStarted.open();
            else await allStarted;
            return `did ${prompt}`;
          },
        },
      },
    });
    const run = await t.run({ agent: 'lead', input: 'go' });
    const { results } = heard(run);
    expect(results.map(({ output }) => output)).toEqual(range(5).map((n) => `did file ${n}`));
    expect(results[0]).toEqual({
      status: 'completed',
      target: 'clerk',
      output: 'did file 0',
      usage: { turns: 1, inputTokens: expect.any(Number), outputTokens: 3 },
      durationMs: expect.any(Number),
    });
    expect(run.usage.turns).toBe(7);
  });

  test('a worker sees its own prompt and the text that it was given, byte for byte', async () => {
    const prompt = '  {"type":"mail"} \\u0041 \u0000 会计 \u2028 😀 %s $1 ';
    const t = await stack.tenant({
      agents: {
        lead: { targets: ['会计 一号'], reply: callThenTell(delegate('会计 一号', prompt)) },
        '会计 一号': { targets: ['lead'], tools: ['Mail', 'AskUser'], reply: ({ prompt }) => prompt },
      },
    });
    expect(heard(await t.run({ agent: 'lead', input: 'confidential' })).results[0].output).toBe(prompt);
    const { body } = await t.seen('会计 一号').nth(1);
    expect(body.messages).toEqual([
      { role: 'system', content: 'You are 会计 一号.' },
      { role: 'user', content: prompt },
    ]);
    expect(body.tools).toBeUndefined();
  });

  test('half an emoji is stored and read back', async () => {
    const t = await stack.tenant({
      agents: { lead: { targets: ['w'], reply: callThenTell(delegate('w', '\ud83d')) }, w: { reply: () => 'a\ud83d' } },
    });
    expect(heard(await t.run({ agent: 'lead', input: '\udc00' })).results[0].output).toBe('a\ud83d');
  });

  test('a bad call is refused with what would work, and its siblings run', async () => {
    const calls = [delegate('other'), call('delegate', '{"agent"'), call('delegate', { agent: 'w', prompt: 7 })];
    const t = await stack.tenant({
      agents: {
        lead: { targets: ['w'], reply: callThenTell(...calls, call('SubTask'), delegate('W')) },
        w: {},
        other: {},
      },
    });
    const { results } = heard(await t.run({ agent: 'lead', input: 'go' }));
    expect(results.map(outcomeOf)).toEqual([
      'unknown_target',
      'invalid_arguments',
      'invalid_arguments',
      'tool_not_allowed',
      'completed',
    ]);
    expect(results[0].error.message).toContain('"w"');
    expect(t.seen('other').count).toBe(0);
  });

  test("a worker's failure is a Result, and the caller goes on", async () => {
    const t = await stack.tenant({
      agents: {
        lead: { targets: ['w'], reply: callThenTell(delegate('w')) },
        w: { reply: () => httpError(403, 'No.') },
      },
    });
    const [result] = heard(await t.run({ agent: 'lead', input: 'go' })).results;
    expect(result).toMatchObject({ status: 'failed', target: 'w', error: { code: 'model_error' } });
  });

  test("the timeout stops the worker's model call or tool call", async () => {
    const t = await stack.tenant({
      agents: {
        lead: {
          targets: ['thinker', 'doer'],
          delegateTimeoutSeconds: 2,
          reply: callThenTell(delegate('thinker'), delegate('doer')),
        },
        thinker: { reply: () => never },
        doer: { tools: ['pay'], reply: () => call('pay') },
      },
      onTool: () => never,
    });
    const { results } = heard(await t.run({ agent: 'lead', input: 'go' }));
    expect(results.map(({ status }) => status)).toEqual(['timeout', 'timeout']);
    await (
      await t.seen('thinker').nth(1)
    ).aborted;
    await (
      await t.toolCalls.nth(1)
    ).aborted;
  });

  test('the prompt and the tools are the same in every turn', async () => {
    const t = await stack.tenant({
      agents: { lead: { targets: ['w'], tools: '*', reply: ({ turn }) => (turn < 2 ? delegate('w') : 'done') }, w: {} },
    });
    const { session } = await t.run({ agent: 'lead', input: 'one' });
    await t.run({ session, input: 'two' });
    const bodies = t.seen('lead').items.map(({ body }) => body);
    expect(bodies).toHaveLength(4);
    for (const [index, body] of bodies.slice(1).entries()) {
      const before = bodies[index]!;
      expect(JSON.stringify(body.tools)).toBe(JSON.stringify(before.tools));
      expect(JSON.stringify(body.messages.slice(0, before.messages.length))).toBe(JSON.stringify(before.messages));
    }
  });
});

describe('with one slot in each service', () => {
  const startStack = useOwnStacks();

  test("a waiting caller holds no slot, and busy workers do not hold up a user's turn", async () => {
    const stack = await startStack({ env: { BATON_CONCURRENCY: '1' } });
    const release = gate<string>();
    const t = await stack.tenant({
      agents: {
        lead: { targets: ['w'], reply: callThenTell(delegate('w'), delegate('w')) },
        w: { reply: () => release },
        chat: {},
      },
    });
    const runs = await Promise.all(range(10).map(() => t.start({ agent: 'lead', input: 'go' })));
    await Promise.all([t.seen('lead').nth(10), t.seen('w').nth(1)]);
    expect((await t.run({ agent: 'chat', input: 'hello' })).output).toBe('chat did hello');
    expect(t.seen('w').count).toBe(1);
    release.open('done');
    for (const run of runs) expect((await t.wait(run)).status).toBe('completed');
    expect(t.seen('w').count).toBe(20);
  });
});
