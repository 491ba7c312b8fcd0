import { describe, expect, test } from '@jest/globals';
import { call, chunk, httpError, rawChunks, type Script, type ScriptedReply } from '#models/stand-in';
import { eventually, gate, never, range } from './support/signals.js';
import type { TestTenant } from './support/tenant.js';
import { useStack } from './support/use-stack.js';

const HALF = chunk({ content: 'HALF' });
const inTurn =
  (...replies: ScriptedReply[]): Script =>
  () =>
    replies.shift() ?? 'whole';
const failureOf = async (t: TestTenant, agent: string) => (await t.client.run({ agent, input: 'Go' })).error;

describe('with one slot on each of two coordinators', () => {
  const stack = useStack({
    services: ['all', 'coordinator'],
    env: { BATON_CONCURRENCY: '1' },
  });

  test('passing faults are retried, cost one turn, and leave no trace', async () => {
    const reply = inTurn(httpError(503), rawChunks([HALF], 'drop'), rawChunks([HALF, { error: 'Upstream' }]));
    const t = await stack.tenant({ agents: { a: { reply } } });
    const run = await t.run({ agent: 'a', input: 'Go', budget: { turns: 1 } });
    expect([run.output, run.usage.turns]).toEqual(['whole', 1]);
    expect(t.seen('a').items.map(({ body }) => body)).toEqual(Array(4).fill(t.seen('a').items[0]!.body));
    expect(JSON.stringify(await t.events(run))).not.toContain('HALF');
  });

  test('a listener is told to drop the half answer before the retry', async () => {
    const listening = gate();
    const reply = inTurn(rawChunks([HALF], 'end'));
    const t = await stack.tenant({
      agents: { a: { tools: ['lookup'], reply: (request) => (request.turn === 0 ? call('lookup') : reply(request)) } },
      onTool: () => listening,
    });
    let shown = '';
    for await (const event of t.client.runs.events((await t.start({ agent: 'a', input: 'Go' })).id)) {
      if (event.type === 'tool.called') listening.open();
      if (event.type === 'delta') shown += event.data.text;
      if (event.type === 'delta.reset') shown += '|';
    }
    expect(shown).toBe('HALF|whole');
  });

  test('calls that wait to be retried hold no slot, say why they wait, and can be cancelled', async () => {
    const reply = () => httpError(429, 'Slow down', { 'retry-after': '100' });
    const t = await stack.tenant({ agents: { limited: { reply }, free: {} } });
    const runs = await Promise.all(range(4).map(() => t.start({ agent: 'limited', input: 'Go' })));
    const waits = () => Promise.all(runs.map(async ({ id }) => (await t.client.runs.tree(id))[0]?.waitingFor));
    expect(await eventually(waits, (all) => all.every((wait) => wait?.on === 'retry'))).toContainEqual({
      on: 'retry',
      detail: expect.stringContaining('Slow down'),
    });
    expect((await t.run({ agent: 'free', input: 'this' })).output).toBe('free did this');
    expect(t.seen('limited').count).toBeLessThanOrEqual(2);
    for (const { id } of runs) expect((await t.client.runs.cancel(id)).status).toBe('cancelled');
  });

  test('Retry-After holds back that model for other tenants and processes too', async () => {
    const t = await stack.tenant({ agents: { a: { reply: inTurn(httpError(429, 'Wait', { 'retry-after': '2' })) } } });
    const other = await stack.tenant({ agents: { b: { model: `${t.id}/a` } } });
    const first = await t.start({ agent: 'a', input: 'Go' });
    await eventually(async () => (await t.client.runs.tree(first.id))[0]?.waitingFor?.on === 'retry');
    await Promise.all([t.wait(first), ...range(4).map(() => other.run({ agent: 'b', input: 'Go' }))]);
    const [refused, ...later] = t.seen('a').items.map(({ at }) => at);
    expect(later).toHaveLength(5);
    expect(Math.min(...later) - refused!).toBeGreaterThanOrEqual(1990);
  });

  test('a pause that outlasts the time for retries goes to the fallback at once', async () => {
    const t = await stack.tenant();
    const preferred = t.model('limited', () => httpError(429, 'Tomorrow', { 'retry-after': '86400' }));
    await t.define({ agents: { a: { model: { preferred, fallbacks: [t.model('spare', () => 'spare')] } } } });
    for (let count = 0; count < 2; count++) expect((await t.run({ agent: 'a', input: 'Go' })).output).toBe('spare');
    expect(t.seen('limited').count).toBe(1);
  });

  test('usage is estimated when the provider sends none', async () => {
    const t = await stack.tenant({ agents: { a: { reply: () => rawChunks([chunk({ content: 'Yes' }, 'stop')]) } } });
    const { usage } = await t.run({ agent: 'a', input: 'word '.repeat(1000) });
    expect(usage.inputTokens).toBeGreaterThan(1000);
    expect(usage.inputTokens).toBeLessThan(2000);
    expect(usage.outputTokens).toBeGreaterThan(0);
  });

  test('a server that reuses ids and sends broken calls still gets requests that a strict one accepts', async () => {
    const calls = [
      { id: 'call_0', function: { name: 'pay', arguments: '{"sum":' } },
      { id: 'call_0', function: { name: 'no such tool', arguments: '{}' } },
    ];
    const reply: Script = ({ turn, results }) =>
      turn < 2 ? rawChunks([chunk({ tool_calls: calls }, 'stop')]) : results.map(({ error }) => error.code).join();
    const t = await stack.tenant({ agents: { a: { tools: ['pay'], reply } } });
    expect((await t.run({ agent: 'a', input: 'Go' })).output).toBe('invalid_arguments,tool_not_allowed');
    expect(t.toolCalls.count).toBe(0);
  });
});

describe('with little time for retries', () => {
  const stack = useStack({
    settings: (baseUrl) => ({
      modelRetrySeconds: 1,
      models: {
        impatient: { model: 'tenant-1/silent', idleSeconds: 0.3 },
        keyless: { baseUrl, apiKeyEnv: 'ABSENT_KEY' },
      },
    }),
  });

  test('a silent stream is hung up on, retried, and left for the fallback', async () => {
    const t = await stack.tenant();
    t.model('silent', () => (t.seen('silent').count === 1 ? rawChunks([HALF], 'hang') : never));
    const model = { preferred: 'impatient', fallbacks: [t.model('spare', () => 'spare')] };
    await t.define({ agents: { a: { model } } });
    expect((await t.run({ agent: 'a', input: 'Go' })).output).toBe('spare');
    expect(t.seen('silent').count).toBeGreaterThan(1);
    await Promise.all(t.seen('silent').items.map(({ aborted }) => aborted));
  });

  test('when every model fails, the error has the words of each, and the conversation can go on', async () => {
    const t = await stack.tenant();
    let isDown = true;
    const preferred = t.model('down', () => (isDown ? httpError(500, 'On fire') : 'back'));
    const fallbacks = [t.model('unknown', () => httpError(404, 'No such model'))];
    await t.define({ agents: { a: { model: { preferred, fallbacks } } } });
    const { error, session } = await t.client.run({ agent: 'a', input: 'Go' });
    expect(error).toEqual({
      code: 'model_error',
      message: expect.stringMatching(/down": 500 On fire \(after trying for \d+ s\)\n.*unknown": 404 No such model$/),
    });
    expect(t.seen('unknown').count).toBe(1);
    isDown = false;
    expect((await t.run({ session, input: 'Again' })).output).toBe('back');
  });

  test('each turn starts with the preferred model', async () => {
    const t = await stack.tenant();
    const preferred = t.model('first', inTurn(httpError(400), 'first again'));
    const model = { preferred, fallbacks: [t.model('spare', () => call('lookup'))] };
    await t.define({ agents: { a: { model, tools: ['lookup'] } } });
    expect((await t.run({ agent: 'a', input: 'Go' })).output).toBe('first again');
  });

  test('a missing model or key is one error that says what to set', async () => {
    const t = await stack.tenant({ agents: { none: { model: undefined }, keyless: { model: 'keyless' } } });
    expect([await failureOf(t, 'none'), await failureOf(t, 'keyless')]).toEqual([
      { code: 'model_error', message: expect.stringContaining('BATON_MODEL') },
      { code: 'model_error', message: 'Model "keyless": the environment variable ABSENT_KEY is not set' },
    ]);
  });

  test('a key that the provider repeats is in neither the run nor the log', async () => {
    const t = await stack.tenant({ agents: { a: { reply: ({ headers }) => httpError(401, headers.authorization) } } });
    expect((await failureOf(t, 'a'))?.message).toMatch(/401 Bearer \[secret\]$/);
    await stack.process('all').says(/401 Bearer/);
    expect(stack.logs.join()).not.toContain(stack.env.OPENAI_API_KEY);
  });
});
