import { describe, expect, test } from '@jest/globals';
import { call, httpError } from '#models/stand-in';
import { eventually, gate, never, range } from './support/signals.js';
import { callThenTell } from './support/tenant.js';
import { useStack } from './support/use-stack.js';

const stack = useStack();
const delegate = (agent: string, prompt = 'work') => call('delegate', { agent, prompt });

async function post(key: string, body: unknown, { query = '', headers = {} } = {}) {
  const response = await fetch(`${stack.url}/v1/runs${query}`, {
    method: 'POST',
    headers: { authorization: `Bearer ${key}`, ...headers },
    body: typeof body === 'string' ? body : JSON.stringify(body),
  });
  return { status: response.status, type: response.headers.get('content-type'), body: (await response.json()) as any };
}

describe('starting', () => {
  test('gives 202 at once, or with a wait 200 when the time is up or the run has ended', async () => {
    const release = gate<string>();
    const t = await stack.tenant({ agents: { a: { reply: () => release } } });
    expect(await post(t.key, { agent: 'a', input: 'x' })).toMatchObject({
      status: 202,
      body: { tenant: t.id, user: 'ada', target: 'a', mode: 'release', status: 'running', output: null, endedAt: null },
    });
    const body = { agent: 'A', input: 'x' };
    expect(await post(t.key, body, { query: '?wait=0.05' })).toMatchObject({
      status: 200,
      body: { status: 'running' },
    });
    release.open('done');
    expect(await post(t.key, body, { query: '?wait=50' })).toMatchObject({ status: 200, body: { output: 'done' } });
  });

  test('a body may have a byte-order mark', async () => {
    const t = await stack.tenant({ agents: { a: {} } });
    expect((await post(t.key, '\uFEFF{"agent":"a","input":"x"}')).status).toBe(202);
  });

  test('a bad request names its cause, and starts nothing', async () => {
    const t = await stack.tenant({ agents: { a: {} } });
    const valid = { agent: 'a', input: 'x' };
    const cases: [unknown, number, RegExp][] = [
      ['{', 400, /not valid JSON/],
      [[], 400, /must be an object/],
      [{ agent: 'a' }, 400, /input: is required/],
      [{ ...valid, input: '' }, 400, /input/],
      [{ ...valid, input: 5 }, 400, /input/],
      [{ ...valid, flow: 'f' }, 400, /exactly one/],
      [{ ...valid, budgte: {} }, 400, /nearest is "budget"/],
      [{ ...valid, budget: { turns: 1.5 } }, 400, /budget\.turns/],
      [{ ...valid, mode: 'test' }, 400, /mode/],
      [{ ...valid, delivery: 'ask' }, 400, /goes with `to`/],
      [{ ...valid, params: {} }, 400, /go with `flow`/],
      [{ input: 'x', agent: 'b' }, 404, /no published agent "b"/],
      [{ input: 'x', to: 'a' }, 404, /team/],
      [{ input: 'x', flow: 'a' }, 404, /flow/],
      [{ input: 'x', session: '{0}:due' }, 404, /session/],
    ];
    for (const [body, status, cause] of cases) {
      expect(await post(t.key, body)).toEqual({
        status,
        type: expect.stringContaining('application/problem+json'),
        body: expect.objectContaining({ status, code: expect.any(String), detail: expect.stringMatching(cause) }),
      });
    }
    expect((await post(t.key, valid, { query: '?wait=soon' })).status).toBe(400);
    expect(await stack.servers.keys(`*${t.id}:runs*`)).toEqual([]);
  });

  test("an idempotency key gives one run, is each user's own, and outlasts its target", async () => {
    const t = await stack.tenant({ agents: { a: {} } });
    const headers = { 'idempotency-key': 'invoice {7}' };
    const replies = await Promise.all(range(6).map(() => post(t.key, { agent: 'a', input: 'x' }, { headers })));
    const ids = [...new Set(replies.map(({ body }) => body.id))];
    expect(ids).toHaveLength(1);
    await t.wait({ id: ids[0] });
    expect(t.seen('a').count).toBe(1);

    expect((await post(t.key, { agent: 'a', input: 'y' }, { headers })).body.code).toBe('idempotency_conflict');
    expect((await post(await t.keyFor('bob'), { agent: 'a', input: 'x' }, { headers })).body.id).not.toBe(ids[0]);
    await t.client.agents.unpublish('a');
    expect((await post(t.key, { input: 'x', agent: 'a' }, { headers })).body).toMatchObject({
      id: ids[0],
      output: 'a did x',
    });
  });
});

describe('a conversation', () => {
  test('remembers, also after a task has failed', async () => {
    const t = await stack.tenant({
      agents: { a: { reply: ({ last, users }) => (last === 'two' ? httpError(400) : users.join()) } },
    });
    const { session } = await t.run({ agent: 'a', input: 'one' });
    expect(await t.client.run({ session, input: 'two' })).toMatchObject({
      status: 'failed',
      error: { code: 'model_error' },
    });
    expect((await t.run({ session, input: 'three' })).output).toBe('one,two,three');
  });

  test('is steered at its next turn, and takes queued input as a task of its own', async () => {
    const release = gate();
    const t = await stack.tenant({
      agents: { a: { tools: ['lookup'], reply: ({ turn, users }) => (turn === 0 ? call('lookup') : users.join()) } },
      onTool: () => release,
    });
    const first = await t.start({ agent: 'a', input: 'first' });
    await t.toolCalls.nth(1);
    const later = await t.start({ session: first.session, input: 'later', delivery: 'queue' });
    const steering = await t.start({ session: first.session, input: 'steer' });
    release.open();
    const ended = await Promise.all([first, steering, later].map((run) => t.wait(run)));
    expect(ended.map(({ output }) => output)).toEqual(['first,steer', 'first,steer', 'first,steer,later']);
    expect(ended.map(({ usage }) => usage.turns)).toEqual([2, 0, 1]);
  });

  test('keeps its mode', async () => {
    const t = await stack.tenant({ agents: { a: {} } });
    const { session } = await t.run({ agent: 'a', input: 'x', mode: 'debug' });
    expect((await t.run({ session, input: 'y' })).mode).toBe('debug');
    expect((await post(t.key, { session, input: 'y', mode: 'release' })).status).toBe(400);
  });
});

describe('cancelling', () => {
  test('aborts every call, and leaves a transcript that a provider accepts', async () => {
    const t = await stack.tenant({
      agents: {
        a: {
          targets: ['w'],
          tools: ['pay', 'AskUser'],
          reply: ({ last, body }) =>
            last === 'go'
              ? [delegate('w'), call('pay'), call('AskUser', { question: 'Well?' })]
              : body.messages.flatMap((m) => (m.role === 'tool' ? JSON.parse(m.content).error.code : [])).join(),
        },
        w: { reply: () => never },
      },
      onTool: () => never,
    });
    const run = await t.start({ agent: 'a', input: 'go' });
    const open = await Promise.all([t.seen('w').nth(1), t.toolCalls.nth(1)]);
    expect(await t.client.runs.cancel(run.id)).toMatchObject({ status: 'cancelled', requests: [] });
    await Promise.all(open.map(({ aborted }) => aborted));
    expect((await t.run({ session: run.session, input: 'again' })).output).toBe('cancelled,cancelled,cancelled');
    expect((await t.client.runs.tree(run.id)).map(({ status }) => status)).toEqual(['cancelled', 'cancelled']);
  });

  test('leaves a run that has ended as it is', async () => {
    const t = await stack.tenant({ agents: { a: {} } });
    const run = await t.run({ agent: 'a', input: 'x' });
    expect(await t.client.runs.cancel(run.id)).toEqual(run);
  });
});

describe('a budget', () => {
  const endless = { tools: ['lookup'], reply: () => call('lookup') };

  test('of turns is shared by all sessions, and may be used to the last', async () => {
    const t = await stack.tenant({
      agents: { a: { targets: ['w'], reply: callThenTell(...range(8).map(() => delegate('w'))) }, w: {} },
    });
    await t.run({ agent: 'a', input: 'go', budget: { turns: 10 } });
    const run = await t.client.run({ agent: 'a', input: 'go', budget: { turns: 5 } });
    expect(run).toMatchObject({ status: 'failed', error: { code: 'budget_exceeded' } });
    expect(t.seen('a').count + t.seen('w').count).toBeLessThanOrEqual(15);
  });

  test('of tokens lets no call start beyond it', async () => {
    const t = await stack.tenant({ agents: { a: endless } });
    const run = await t.client.run({ agent: 'a', input: 'go', budget: { tokens: 1 } });
    expect([run.error?.code, t.seen('a').count]).toEqual(['budget_exceeded', 1]);
  });

  test('of seconds stops a call that is under way', async () => {
    const t = await stack.tenant({ agents: { a: { reply: () => never } } });
    const run = await t.client.run({ agent: 'a', input: 'go', budget: { seconds: 1.5 } });
    expect(run.error?.code).toBe('budget_exceeded');
    await (
      await t.seen('a').nth(1)
    ).aborted;
  });

  test('is 500 turns by default', async () => {
    const t = await stack.tenant({ agents: { a: { reply: () => call('nothing') } } });
    const run = await t.client.run({ agent: 'a', input: 'go' });
    expect([run.error?.code, run.usage.turns]).toEqual(['budget_exceeded', 500]);
  });
});

test('the tree says what each piece waits for', async () => {
  const t = await stack.tenant({
    agents: {
      a: {
        targets: ['thinks', 'pays', 'retries', 'quick'],
        reply: () => ['thinks', 'pays', 'retries', 'quick'].map((name) => delegate(name)),
      },
      thinks: { reply: () => never },
      pays: { tools: ['pay'], reply: () => call('pay') },
      retries: { reply: () => httpError(429, 'Slow down.', { 'retry-after': '100' }) },
      quick: {},
    },
    onTool: () => never,
  });
  const run = await t.start({ agent: 'a', input: 'go' });
  const states = async () =>
    (await t.client.runs.tree(run.id)).map((piece) => piece.waitingFor?.on ?? piece.status).join();
  await eventually(states, (now) => now === 'work,model,tools,retry,completed');
  const [root, ...workers] = await t.client.runs.tree(run.id);
  expect(root).toMatchObject({ parent: null, kind: 'input', prompt: 'go', usage: { turns: 1 } });
  for (const worker of workers) expect(worker).toMatchObject({ parent: root!.id, kind: 'delegate', prompt: 'work' });
  await t.client.runs.cancel(run.id);
});
