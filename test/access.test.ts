import { describe, expect, test } from '@jest/globals';
import { BatonClient } from '#client/index';
import { call, httpError } from '#models/stand-in';
import { refusal, send } from './support/http.js';
import { eventually, gate, never } from './support/signals.js';
import { OPERATOR_KEY } from './support/stack.js';
import { callThenTell, heard, outcomeOf } from './support/tenant.js';
import { useStack } from './support/use-stack.js';

const stack = useStack({ env: { BATON_LOG_LEVEL: 'debug' } });
const clientOf = ({ key }) => new BatonClient({ url: stack.url, key });
const oneStep = (agent) => ({ nodes: { only: { agent, input: '$task', onComplete: '$return' } } });

describe('keys', () => {
  test('a key is shown once, stored as a hash, and listed without its secret', async () => {
    const t = await stack.tenant();
    const { key, ...made } = await t.client.keys.create({ user: '顧客 a:b', roles: ['finance', 'finance'] });
    expect(await clientOf({ key }).me()).toEqual({
      tenant: t.id,
      user: '顧客 a:b',
      roles: ['finance'],
      operator: false,
    });
    const listed = await t.client.keys.list({ limit: 1 }).all();
    expect(listed).toHaveLength(2);
    expect(listed).toContainEqual(made);
    const [record] = await stack.servers.keys(`*${made.id}`);
    expect(JSON.stringify(await stack.redis.hgetall(record!))).not.toContain(key.split('.')[1]);
    expect(await refusal(clientOf({ key: `${key}x` }).me())).toBe('401 unauthorized');
  });

  test.each([
    [{}, /user.*is required/],
    [{ user: ' bob' }, /user.*no space at either end/],
    [{ user: 'a\nb' }, /user.*control/],
    [{ user: 'x'.repeat(129) }, /at most 128/],
    [{ user: 'bob', roles: 'admin' }, /roles.*must be a list/],
    [{ user: 'bob', roles: ['a,b'] }, /roles\[0\].*comma/],
    [{ user: 'bob', role: ['admin'] }, /nearest is "roles"/],
    [{ user: 'bob', expiresIn: 0 }, /expiresIn.*positive/],
    [{ user: 'bob', expiresIn: '1h' }, /expiresIn.*number/],
    [{ user: 'bob', tenant: '..' }, /tenant.*may not start/],
  ])('%j is refused', async (body, cause) => {
    const { status, json } = await send(stack.url, 'POST /v1/keys', { key: OPERATOR_KEY, body });
    expect([status, json.detail]).toEqual([400, expect.stringMatching(cause)]);
  });

  test('deleting a key stops it at once, and cancels its runs and no others', async () => {
    const t = await stack.tenant({ agents: { a: { reply: () => never } } });
    const [doomed, spare] = [await t.client.keys.create({ user: 'bob' }), await t.as('bob')];
    const run = await clientOf(doomed).runs.start({ agent: 'a', input: 'go' });
    const request = await t.seen('a').nth(1);
    const kept = await spare.runs.start({ agent: 'a', input: 'go' });
    await t.client.keys.delete(doomed.id);
    expect((await spare.runs.get(run.id)).status).toBe('cancelled');
    expect((await spare.runs.get(kept.id)).status).toBe('running');
    await request.aborted;
    expect(await refusal(clientOf(doomed).me())).toBe('401 unauthorized');
    expect(await refusal(t.client.keys.delete(doomed.id))).toBe('404 not_found');
  });

  test('an expired key stops working and goes, but not while deleting it could still cancel a run', async () => {
    const t = await stack.tenant({ agents: { a: { reply: () => never } } });
    const busy = await t.client.keys.create({ user: 'bob', expiresIn: 2 });
    const run = await clientOf(busy).runs.start({ agent: 'a', input: 'go' });
    const idle = await t.client.keys.create({ user: 'bob', expiresIn: 2 });
    const ids = async () => (await t.client.keys.list().all()).map(({ id }) => id);
    expect(await eventually(ids, (listed) => !listed.includes(idle.id))).toContain(busy.id);
    await expect(clientOf(busy).me()).rejects.toThrow(/expired/);
    expect((await t.client.runs.get(run.id)).status).toBe('running');
    await t.client.keys.delete(busy.id);
    expect((await t.client.runs.get(run.id)).status).toBe('cancelled');
  });

  test("only the operator reaches another tenant's keys, and no key makes an operator", async () => {
    const [t, other] = [await stack.tenant(), await stack.tenant()];
    const [theirs] = await stack.operator.keys.list({ tenant: other.id }).all();
    expect(await refusal(t.client.keys.create({ tenant: other.id, user: 'x' }))).toBe('403 forbidden');
    expect(await refusal(t.client.keys.list({ tenant: other.id }).all())).toBe('403 forbidden');
    expect(await refusal(t.client.keys.delete(theirs!.id))).toBe('404 not_found');
    await stack.operator.keys.delete(theirs!.id);

    expect(await stack.operator.me()).toEqual({
      tenant: 'default',
      user: 'operator',
      roles: ['admin'],
      operator: true,
    });
    const lookalike = clientOf(await stack.operator.keys.create({ user: 'operator', roles: ['admin', 'operator'] }));
    expect(await refusal(lookalike.tenants.list().all())).toBe('403 forbidden');
  });
});

describe('a service key', () => {
  test('gives each of its users their own runs and sessions, and passes them to tools', async () => {
    const t = await stack.tenant({ agents: { a: { tools: ['lookup'], reply: callThenTell(call('lookup')) } } });
    const app = await t.as('app', ['service']);
    const run = await t.run({ agent: 'a', input: 'go' }, app.actingFor('Zoë'));
    expect(t.toolCalls.items).toMatchObject([{ tenant: t.id, user: 'Zoë' }]);
    for (const other of [app, app.actingFor('yan')]) {
      expect(await refusal(other.runs.get(run.id))).toBe('404 not_found');
      expect(await other.sessions.list().all()).toEqual([]);
    }
    expect(await (await t.as('Zoë')).runs.list().all()).toMatchObject([{ id: run.id }]);
  });

  test('gives any role but a built-in one that it lacks, and keeps none of its own meanwhile', async () => {
    const t = await stack.tenant({ agents: { payroll: { use: ['role:finance'] } } });
    const [app, adminApp] = [await t.as('app', ['service']), await t.as('app', ['service', 'admin'])];
    await t.run({ agent: 'payroll', input: 'go' }, app.actingFor('fay', ['finance']));
    for (const role of ['admin', 'editor'])
      expect(await refusal(app.actingFor('x', [role]).me())).toBe('403 forbidden');
    expect(await refusal(adminApp.actingFor('x').run({ agent: 'payroll', input: 'go' }))).toBe('403 permission_denied');
    expect(await refusal(adminApp.actingFor('x').keys.list().all())).toBe('403 forbidden');
    expect(await refusal(adminApp.actingFor('x', ['admin']).keys.list().all())).toBe('not refused');
    for (const client of [t.client, stack.operator])
      expect(await refusal(client.actingFor('x').me())).toBe('403 forbidden');
  });
});

describe('Permission.Use', () => {
  const prompt = 'work';
  const mail = (delivery) => call('Mail', { address: 'guarded', message: prompt, delivery });

  test.each([
    ['delegate', 'agent', call('delegate', { agent: 'guarded', prompt })],
    ['delegate to a flow', 'flow', call('delegate', { agent: 'guarded', prompt })],
    ['Delegate', 'agent', call('Delegate', { agent: 'guarded', prompt })],
    ['a persistent Delegate', 'agent', call('Delegate', { agent: 'guarded', prompt, lifecycle: 'persistent' })],
    ['a blocking Delegate', 'agent', call('Delegate', { agent: 'guarded', prompt, wait: true })],
    ['FlowTrigger', 'flow', call('FlowTrigger', { flow: 'guarded', prompt })],
    ['immediate mail', 'team', mail('immediate')],
    ['queued mail', 'team', mail('queue')],
    ['ask mail', 'team', mail('ask')],
  ] as const)('%s is checked when it happens, not when the run began', async (_, kind, handOff) => {
    const changed = gate();
    const target = { tools: ['lookup'], reply: callThenTell(call('lookup')) };
    const agents = { guarded: target };
    const t = await stack.tenant(
      {
        agent: { agents },
        flow: { flows: { guarded: { agents, ...oneStep('guarded') } } },
        team: { teams: { guarded: { agents } } },
      }[kind],
    );
    await t.define({
      agents: {
        boss: {
          root: handOff.name === 'Delegate',
          targets: kind === 'team' ? [] : ['guarded'],
          flows: '*',
          tools: ['Mail'],
          reply: (request) => changed.then(() => callThenTell(handOff)(request)),
        },
      },
    });
    await t.client.definitions(kind).setPermissions('guarded', ['user:bob']);
    const [bob, fay] = [await t.as('bob'), await t.as('fay', ['finance'])];
    const runs = [bob, fay].map((client) => t.run({ agent: 'boss', input: 'go' }, client));
    await t.seen('boss').nth(2);
    await t.client.definitions(kind).setPermissions('guarded', ['role:finance']);
    changed.open();

    const [bobs, fays] = (await Promise.all(runs)).map((run) => outcomeOf(heard(run).results[0]));
    expect(bobs).toBe('permission_denied');
    expect(fays).toMatch(/completed|started|delivered|queued/);
    expect(t.seen('guarded').count).toBe(2);
    expect(t.toolCalls.items).toMatchObject([{ tenant: t.id, user: 'fay' }]);
  });

  test('a flow step is checked when its turn comes', async () => {
    const changed = gate<string>();
    const first = { agent: 'opener', input: '$task', onComplete: 'only' };
    const t = await stack.tenant({
      agents: { opener: { reply: () => changed }, guarded: {} },
      flows: { f: { nodes: { first, ...oneStep('guarded').nodes } } },
    });
    const run = (await t.as('bob')).run({ flow: 'f', input: 'go' });
    await t.seen('opener').nth(1);
    await t.client.agents.setPermissions('guarded', []);
    changed.open('done');
    expect((await run).error?.code).toBe('permission_denied');
    expect(t.seen('guarded').count).toBe(0);
  });

  test.each([
    ['Delegate', 'agent', { agent: 'boss' }],
    ['SubTask', 'team', { to: 'crew' }],
  ] as const)('%s makes no clone of what the user may no longer use', async (tool, kind, to) => {
    const changed = gate();
    const reply = (request) => changed.then(() => callThenTell(call(tool, { prompt }))(request));
    const t = await stack.tenant(
      kind === 'agent'
        ? { agents: { boss: { root: true, reply } } }
        : { teams: { crew: { agents: { boss: { reply } } } } },
    );
    const run = t.run({ ...to, input: 'go' }, await t.as('bob'));
    await t.seen('boss').nth(1);
    await t.client.definitions(kind).setPermissions(Object.values(to)[0], []);
    changed.open();
    expect(outcomeOf(heard(await run).results[0])).toBe('permission_denied');
  });

  test('starting and going on need it, by any address, and an admin always has it', async () => {
    const t = await stack.tenant({
      agents: { a: {} },
      teams: { crew: { agents: { lead: {}, aide: {} } } },
      flows: { f: { agents: { step: {} }, ...oneStep('step') } },
    });
    const bob = await t.as('bob');
    const named = [{ agent: 'a' }, { to: 'crew' }, { to: 'CREW/aide' }, { flow: 'f' }];
    const runs = await Promise.all(named.map((to) => t.run({ ...to, input: 'go' }, bob)));
    await t.client.agents.setPermissions('a', []);
    await t.client.teams.setPermissions('crew', []);
    await t.client.flows.setPermissions('f', []);
    const continued = runs.slice(0, 3).map(({ session }) => ({ session }));
    for (const to of [...named, ...continued, { to: 'crew', delivery: 'ask' as const }]) {
      expect([to, await refusal(bob.run({ ...to, input: 'go' }))]).toEqual([to, '403 permission_denied']);
    }
    for (const to of named) await t.run({ ...to, input: 'go' });
  });

  test("an agent cannot mail another user's or another tenant's session by its id", async () => {
    const spy = {
      tools: ['Mail'],
      reply: (r) => callThenTell(call('Mail', { address: r.prompt, message: 'x', delivery: 'ask' }))(r),
    };
    const [t, other] = [await stack.tenant({ agents: { a: {}, spy } }), await stack.tenant({ agents: { spy } })];
    const { session } = await t.run({ agent: 'a', input: 'private' }, await t.as('bob'));
    for (const client of [await t.as('eve'), t.client, await other.as('bob')]) {
      const { results } = heard(await t.run({ agent: 'spy', input: `@${session}` }, client));
      expect(outcomeOf(results[0])).toMatch(/unknown_address|recipient_gone/);
    }
    expect(t.seen('a').count).toBe(1);
  });
});

test("no key is in a log, an event or an error, nor is the provider's when it repeats it", async () => {
  const reply = ({ headers }) => httpError(401, `Incorrect API key provided: ${headers.authorization}`);
  const t = await stack.tenant({ agents: { a: { reply } } });
  const { id, key } = await t.client.keys.create({ user: 'bob', roles: ['admin'] });
  const run = await clientOf({ key }).run({ agent: 'a', input: 'go' });
  expect(run.error?.message).toContain('Incorrect API key');

  // Keys where people paste them by mistake.
  const replies = [
    await send(stack.url, `DELETE /v1/keys/${key}`, { key }),
    await send(stack.url, `GET /v1/me?key=${key}`),
    await send(stack.url, `GET /v1/runs?key=${key}`, { key }),
    await send(stack.url, `GET /nowhere?key=${key}`, { key }),
    await send(stack.url, 'GET /v1/me', { headers: { authorization: key } }),
    await send(stack.url, 'GET /v1/me', { key: `${OPERATOR_KEY}x` }),
    await send(stack.url, 'POST /v1/keys', { key, body: { user: 'x', key } }),
  ];
  await t.client.keys.delete(id);
  replies.push(await send(stack.url, 'GET /v1/me', { key }));
  expect(replies.filter(({ status }) => status < 400)).toEqual([]);

  const all = JSON.stringify([run, await t.events(run), replies, stack.logs]);
  for (const secret of [key.split('.')[1]!, OPERATOR_KEY, stack.env.OPENAI_API_KEY!]) expect(all).not.toContain(secret);
});
