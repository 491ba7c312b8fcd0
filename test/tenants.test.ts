import { expect, test } from '@jest/globals';
import { BatonClient } from '#client/index';
import { call } from '#models/stand-in';
import { tenantKeys } from '#store/keys';
import { refusal, send } from './support/http.js';
import { eventually, gate, never, range } from './support/signals.js';
import { OPERATOR_KEY } from './support/stack.js';
import { callThenTell } from './support/tenant.js';
import { useOwnStacks, useStack } from './support/use-stack.js';

const stack = useStack();
const startStack = useOwnStacks();
const endless = { tools: ['lookup'], reply: () => call('lookup') };
const go = { agent: 'a', input: 'go' };

test('a PUT changes the limits that it names, null lifts one, and a tenant can be sent back as it was read', async () => {
  const { tenants } = stack.operator;
  const id = 'Müller & Söhne: {eu}';
  expect(await refusal(tenants.get(id))).toBe('404 not_found');
  await tenants.put(id, { tokensPerDay: 0, models: [], maxBudget: { turns: 3 } });
  const paused = await tenants.put(id, { paused: true });
  expect(paused).toMatchObject({ id, paused: true, tokensPerDay: 0, models: [], maxBudget: { turns: 3 }, openRuns: 0 });
  expect(await tenants.put(id, paused)).toEqual(paused);
  const lifted = { paused: false, tokensPerDay: null, models: null, maxBudget: null };
  expect(await tenants.put(id, lifted)).toEqual({ ...paused, ...lifted });
  for (const body of [{ pause: true }, { paused: 'yes' }, { tokensPerDay: -1 }, { maxBudget: { turns: 0 } }, []]) {
    expect((await send(stack.url, 'PUT /v1/tenants/x', { key: OPERATOR_KEY, body })).status).toBe(400);
  }
  expect(await refusal(tenants.get('x'))).toBe('404 not_found');
});

test('the list has every tenant once, newest first, in pages', async () => {
  const made = await Promise.all(range(40).map((n) => stack.operator.tenants.put(`listed ${n}`, {})));
  const listed = (await stack.operator.tenants.list({ limit: 7 }).all()).filter(({ id }) => id.startsWith('listed'));
  expect(listed.map(({ id }) => id).sort()).toEqual(made.map(({ id }) => id).sort());
  expect(listed.map(({ createdAt }) => createdAt)).toEqual(
    made
      .map(({ createdAt }) => createdAt)
      .sort()
      .reverse(),
  );
});

test('a pause refuses new runs and holds open ones, which go on when it ends', async () => {
  const paused = gate();
  const reply = (request) => paused.then(() => callThenTell(call('lookup'))(request));
  const t = await stack.tenant({ agents: { a: { tools: ['lookup'], reply } } });
  const run = await t.start(go);
  await t.seen('a').nth(1);
  expect((await stack.operator.tenants.put(t.id, { paused: true })).openRuns).toBe(1);
  paused.open();
  await eventually(
    () => t.client.runs.tree(run.id),
    ([root]) => root?.waitingFor?.on === 'tenant',
  );
  expect(await refusal(t.start(go))).toBe('403 tenant_paused');
  expect(t.seen('a').count).toBe(1);
  await stack.operator.tenants.put(t.id, { paused: false });
  expect((await t.wait(run)).status).toBe('completed');
});

test('maxBudget caps the default budget and a larger one, and leaves a smaller one', async () => {
  const t = await stack.tenant({ agents: { a: endless } });
  await stack.operator.tenants.put(t.id, { maxBudget: { turns: 3 } });
  for (const [budget, turns] of [
    [undefined, 3],
    [{ turns: 100 }, 3],
    [{ turns: 2 }, 2],
  ] as const) {
    expect(await t.client.run({ ...go, budget })).toMatchObject({
      error: { code: 'budget_exceeded' },
      usage: { turns },
    });
  }
});

test('tokensPerDay stops open runs and refuses new ones, until it is raised', async () => {
  const t = await stack.tenant({ agents: { a: endless, b: {} } });
  await stack.operator.tenants.put(t.id, { tokensPerDay: 1000 });
  const { error, usage } = await t.client.run(go);
  expect(error).toMatchObject({ code: 'budget_exceeded', message: expect.stringContaining('1000 tokens a day') });
  expect(usage.inputTokens + usage.outputTokens).toBeGreaterThanOrEqual(1000);
  const refused = await send(stack.url, 'POST /v1/runs', { key: t.key, body: go });
  expect([refused.status, refused.json.code]).toEqual([429, 'tokens_per_day']);
  await stack.operator.tenants.put(t.id, { tokensPerDay: 100_000 });
  await t.run({ agent: 'b', input: 'go' });
});

test('a model outside `models` is never called, not even as a fallback', async () => {
  const t = await stack.tenant();
  const [dear, cheap] = [t.model('dear', () => 'dear'), t.model('cheap', () => 'cheap')];
  await t.define({ agents: { a: { model: dear }, b: { model: { preferred: dear, fallbacks: [cheap] } } } });
  await stack.operator.tenants.put(t.id, { models: [cheap] });
  expect((await t.client.run(go)).error?.message).toContain(dear);
  expect((await t.run({ agent: 'b', input: 'go' })).output).toBe('cheap');
  expect(t.seen('dear').count).toBe(0);
});

test("usage adds up to the runs' own, by tenant, user, agent and model", async () => {
  const workspace = {
    agents: {
      'b: ü': {},
      a: { targets: ['b: ü'], reply: callThenTell(call('delegate', { agent: 'b: ü', prompt: 'x' })) },
    },
  };
  const [t, other] = [await stack.tenant(workspace), await stack.tenant(workspace)];
  const [adas, bobs] = [await t.run(go), await t.run(go, await t.as('bob:1'))];
  await other.run(go);
  const rows = async (by) => t.client.usage({ by, limit: 1 }).all();
  const turnsBy = async (by) => Object.fromEntries((await rows(by)).map((row) => [row[by], row.turns]));

  const day = adas.createdAt.slice(0, 10);
  expect(await rows('user')).toEqual([
    { day, tenant: t.id, user: 'bob:1', ...bobs.usage },
    { day, tenant: t.id, user: 'ada', ...adas.usage },
  ]);
  expect(await turnsBy('tenant')).toEqual({ [t.id]: 6 });
  expect(await turnsBy('agent')).toEqual({ a: 4, 'b: ü': 2 });
  expect(await turnsBy('model')).toEqual({ [`${t.id}/a`]: 4, [`${t.id}/b: ü`]: 2 });
  expect(await refusal(t.client.usage({ tenant: other.id }).all())).toBe('403 forbidden');
  const everyones = await stack.operator.usage({ by: 'agent' }).all();
  expect(everyones.map(({ tenant }) => tenant)).toEqual(expect.arrayContaining([t.id, other.id]));
  expect(await stack.operator.usage({ by: 'agent', limit: 1 }).all()).toEqual(everyones);
});

test('usage pages through earlier days, and takes a range of them', async () => {
  const t = await stack.tenant();
  const today = Math.floor(Date.now() / 86_400_000);
  const dayOf = (ago) => new Date((today - ago) * 86_400_000).toISOString().slice(0, 10);
  const { head } = tenantKeys(t.id);
  await stack.redis.hset(head, { born: (today - 9) * 86_400_000, day: today - 1 });
  for (const ago of [1, 2, 5, 9]) await stack.redis.hset(`${head}:usage:${today - ago}`, 'u:a:m:turns', ago);
  const days = async (query) => (await t.client.usage({ limit: 1, ...query }).all()).map(({ day }) => day);
  expect(await days({})).toEqual([1, 2, 5, 9].map(dayOf));
  expect(await days({ from: dayOf(5), to: dayOf(2) })).toEqual([2, 5].map(dayOf));
  for (const from of ['yesterday', '2026-02-30']) expect(await refusal(days({ from }))).toBe('400 invalid_request');
});

test('deleting a tenant stops its work and leaves nothing of it in Redis, and its name starts afresh', async () => {
  const own = await startStack();
  const stored = async () => (await own.servers.keys('baton:{[0-9]*')).filter((key) => !key.endsWith(':due')).sort();
  await (await own.tenant({ agents: { a: {} } })).run(go);
  await own.operator.me();
  const before = await stored();

  const t = await own.tenant({
    agents: {
      a: {},
      asker: { tools: ['AskUser'], reply: () => call('AskUser', { question: 'Well?' }) },
      boss: { root: true, reply: callThenTell(call('Delegate', { agent: 'a', prompt: 'x', lifecycle: 'persistent' })) },
      stuck: { reply: () => never },
    },
    teams: { crew: { lead: 'stuck' }, commons: { lead: 'a', shared: true } },
    flows: { f: { nodes: { only: { agent: 'stuck', input: '$task', onComplete: '$return' } } } },
  });
  await t.client.keys.create({ user: 'bob', expiresIn: 3600 });
  await t.client.agents.setPermissions('a', ['user:ada']);
  await t.client.memory.write('crew', 'note', 'text');
  await Promise.all(range(120).map(() => t.run(go)));
  for (const to of [{ agent: 'boss' }, { agent: 'asker' }, { to: 'commons' }])
    await t.client.run({ ...to, input: 'go' });
  await t.start({ flow: 'f', input: 'go', mode: 'debug', budget: { seconds: 600 } });
  for (const delivery of ['immediate', 'queue', 'ask'] as const) await t.start({ to: 'crew', input: 'go', delivery });
  await t.seen('stuck').nth(3);

  await own.operator.tenants.delete(t.id);
  expect(await stored()).toEqual(before);
  const { shard } = tenantKeys(t.id);
  expect(shard).not.toBe(tenantKeys('tenant-1').shard);
  await eventually(
    () => own.redis.zrange(`baton:{${shard}}:due`, '0', '-1'),
    (due) => due.length === 0,
  );
  await Promise.all(t.seen('stuck').items.map(({ aborted }) => aborted));
  expect(await refusal(t.client.me())).toBe('401 unauthorized');
  expect(await refusal(own.operator.tenants.delete(t.id))).toBe('404 not_found');

  const heir = new BatonClient({ url: own.url, key: await t.keyFor('ada', ['admin']) });
  const lists = [heir.runs.list(), heir.sessions.list(), heir.agents.list(), heir.releases.list(), heir.usage()];
  expect(await Promise.all(lists.map((list) => list.all()))).toEqual([[], [], [], [], []]);
  expect(await refusal(heir.run(go))).toBe('404 unknown_target');
});
