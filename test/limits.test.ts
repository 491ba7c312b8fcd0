import { expect, test } from '@jest/globals';
import { call } from '#models/stand-in';
import { recordKey, tenantKeys } from '#store/keys';
import { refusal, send } from './support/http.js';
import { never, range } from './support/signals.js';
import { callThenTell, heard, outcomeOf } from './support/tenant.js';
import { useStack } from './support/use-stack.js';

const stack = useStack();
const MIB = 1024 * 1024;
const go = { agent: 'a', input: 'go' };
const mailing = (...messages: string[]) => ({
  tools: ['Mail'],
  reply: callThenTell(...messages.map((message) => call('Mail', { address: 'crew', message, delivery: 'queue' }))),
});
const stuckCrew = { crew: { agents: { lead: { reply: () => never } } } };

test('a request body may have 4 MiB, and not a byte more', async () => {
  const t = await stack.tenant({ agents: { a: {} } });
  const post = (bytes) => send(stack.url, 'POST /v1/runs', { key: t.key, body: JSON.stringify(go).padEnd(bytes) });
  expect((await post(4 * MIB)).status).toBe(202);
  expect((await post(4 * MIB + 1)).json).toMatchObject({
    status: 413,
    code: 'too_large',
    detail: expect.stringContaining('4 MiB'),
  });
  expect(await t.client.runs.list().all()).toHaveLength(1);
});

test('what a workspace file would hold may have 1 MiB', async () => {
  const t = await stack.tenant();
  await t.client.agents.put('a', { description: 'x', system: 'é'.repeat(MIB / 2) });
  await expect(t.client.agents.put('a', { description: 'x', system: `${'é'.repeat(MIB / 2)}x` })).rejects.toThrow(
    /1 MiB/,
  );
});

test('a mail may have 1 MiB, from an agent or a client', async () => {
  const most = 'é'.repeat(MIB / 2);
  const t = await stack.tenant({ agents: { a: mailing(`${most}x`, most) }, teams: stuckCrew });
  const { session } = await t.start({ to: 'crew', input: 'hold' });
  const run = await t.start(go);
  const returned: string[] = [];
  for await (const { type, data } of t.client.runs.events(run.id)) {
    if (type === 'tool.returned' && returned.push(outcomeOf(JSON.parse(data.result))) === 2) break;
  }
  expect(returned.sort()).toEqual(['queued', 'too_large']);
  for (const to of [{ to: 'crew' }, { session }]) {
    expect(await refusal(t.start({ ...to, input: `${most}x`, delivery: 'queue' }))).toBe('413 too_large');
    await t.start({ ...to, input: most, delivery: 'queue' });
  }
});

test('a mailbox holds 10,000 unread mails', async () => {
  const t = await stack.tenant({ agents: { a: mailing('fits', 'does not') }, teams: stuckCrew });
  const { session } = await t.start({ to: 'crew', input: 'hold' });
  await t.seen('lead').nth(1);
  await stack.redis.hset(recordKey(session), 'unread', 9_999);
  await t.start(go);
  const { results } = await t.seen('a').nth(2);
  expect(results.map(outcomeOf)).toEqual(['queued', 'mailbox_full']);
  expect(await refusal(t.start({ to: 'crew', input: 'x' }))).toBe('429 mailbox_full');
  await t.client.sessions.withdrawMail(session, results[0].id);
  await t.start({ to: 'crew', input: 'x' });
});

test('a turn may make 128 tool calls', async () => {
  const calling = (count) => ({
    tools: ['lookup'],
    reply: callThenTell(...range(count).map((n) => call('lookup', { n }))),
  });
  const t = await stack.tenant({ agents: { a: calling(128), b: calling(129) } });
  expect(heard(await t.run(go)).results).toEqual(range(128).map((n) => ({ n })));
  const { results } = heard(await t.run({ agent: 'b', input: 'go' }));
  expect(results).toHaveLength(129);
  expect(results.at(-1).error.message).toContain('128');
  expect(t.toolCalls.items.filter(({ args }) => args.n === 128)).toEqual([]);
});

test('a flow may have 500 nodes', async () => {
  const t = await stack.tenant({ agents: { a: {} } });
  const chain = (length) => {
    const node = (n) => [`n${n}`, { agent: 'a', input: '$task', onComplete: n + 1 < length ? `n${n + 1}` : '$return' }];
    return { description: 'x', entry: 'n0', nodes: Object.fromEntries(range(length).map(node)) };
  };
  await t.client.flows.put('f', chain(500));
  await expect(t.client.flows.put('f', chain(501))).rejects.toThrow(/500/);
});

test('a fan-out may have 1,000 items', async () => {
  const report = (count) => call('FlowReport', { output: 'x', slots: { items: range(count).map(String) } });
  const t = await stack.tenant({
    agents: { planner: { reply: ({ prompt }) => report(Number(prompt)) }, each: { reply: () => never } },
    flows: {
      f: {
        nodes: {
          plan: { agent: 'planner', input: '$task', onComplete: { parallel: { slots: 'items', template: 'work' } } },
          work: { agent: 'each', input: '{{index}} of {{len}}', onComplete: 'join' },
          join: { agent: 'each', input: '$work.all.output', onComplete: '$return' },
        },
      },
    },
  });
  expect((await t.client.run({ flow: 'f', input: '1001' })).error?.code).toBe('too_many_items');
  await t.start({ flow: 'f', input: '1000' });
  expect((await t.seen('each').nth(1)).prompt).toMatch(/ of 1000$/);
});

test('a tenant may have 50,000 open runs, which holds no other tenant back', async () => {
  const workspace = { agents: { a: { reply: () => never } } };
  const [t, other] = [await stack.tenant(workspace), await stack.tenant(workspace)];
  const standIns = range(49_999).flatMap((n) => [0, `run ${n}`]);
  await stack.redis.call('ZADD', [`${tenantKeys(t.id).head}:runs:open`, ...standIns]);
  const last = await t.client.runs.start(go, { idempotencyKey: 'last' });
  const { json } = await send(stack.url, 'POST /v1/runs', { key: t.key, body: go });
  expect(json).toMatchObject({ status: 429, code: 'too_many_runs' });
  expect((await t.client.runs.start(go, { idempotencyKey: 'last' })).id).toBe(last.id);
  await other.start(go);
  await t.client.runs.cancel(last.id);
  await t.start(go);
});
