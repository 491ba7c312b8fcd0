import { once } from 'node:events';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { BatonClient } from '#client/index';
import type { Mode } from '#core/api/common';
import { DEFAULT_SETTINGS } from '#core/settings';
import { call } from '#models/stand-in';
import { CatalogReader } from '#store/catalog/catalog-reader';
import { tenantKeys } from '#store/keys';
import { Store } from '#store/store';
import { freePort } from './support/processes.js';
import { gate, range } from './support/signals.js';
import { callThenTell, heard, outcomeOf } from './support/tenant.js';
import { useStack } from './support/use-stack.js';

const stack = useStack();
const delegate = (agent: string) => call('delegate', { agent, prompt: 'work' });
const refusal = (promise: Promise<unknown>) =>
  promise.then(
    () => 'allowed',
    ({ status, code }) => `${status} ${code}`,
  );
const oneStep = (agent: string) => ({ entry: 'only', nodes: { only: { agent } } });

describe('drafts', () => {
  test('every kind is saved, found under any spelling, sent back unchanged, and deleted', async () => {
    const { client } = await stack.tenant();
    const agents = { own: { description: 'd', system: 'Own.' } };
    const drafts: Record<string, any> = {
      agent: { description: 'd', system: 'Hi.', targets: [], name: 'A label' },
      team: { lead: 'own', rules: 'Rules.', agents },
      flow: { ...oneStep('own'), agents },
      skill: { description: 'd', body: 'Body.' },
    };
    for (const [kind, draft] of Object.entries(drafts)) {
      const routes = client.definitions(kind as 'agent');
      const saved = await routes.put('Café 经理?', draft);
      expect(saved).toMatchObject({ ...draft, name: 'Café 经理?', published: false, changed: true });
      expect(await routes.get('CAFE\u0301 经理?')).toEqual(saved);
      expect(await routes.put('café 经理?', saved)).toEqual(saved);
      expect(await routes.list().all()).toMatchObject([{ kind, name: 'Café 经理?' }]);
      await routes.delete('café 经理?');
      expect(await refusal(routes.get('Café 经理?'))).toBe('404 not_found');
    }
  });

  test('a bad draft is refused with all its errors, and changes nothing', async () => {
    const { client } = await stack.tenant({ agents: { a: {} } });
    const before = await client.agents.get('a');
    await expect(client.agents.put('a', { root: 1 } as any)).rejects.toMatchObject({
      status: 400,
      extra: { errors: [{ path: 'description' }, { path: 'root' }] },
    });
    for (const body of [undefined, null, [], 'text', { description: 'd', targets: 'nobody' }]) {
      expect(await refusal(client.agents.put('a', body as any))).toBe('400 invalid_definition');
    }
    expect(await refusal(client.agents.put('a/b', { description: 'd' }))).toBe('400 invalid_definition');
    expect(await client.agents.get('a')).toEqual(before);
    const { warnings } = await client.agents.put('a', {
      description: 'd',
      tools: ['lookup', 'Bash'],
      targets: ['later'],
    });
    expect(warnings).toEqual(['targets: there is no agent or flow "later".', 'tools: no one offers the tool "Bash".']);
  });

  test('of editors who read the same draft, only one saves', async () => {
    const t = await stack.tenant({ agents: { a: {} } });
    const response = await fetch(`${stack.url}/v1/agents/a`, { headers: { authorization: `Bearer ${t.key}` } });
    const ifMatch = response.headers.get('etag')!;
    const saves = range(8).map((index) => refusal(t.client.agents.put('a', { description: `${index}` }, { ifMatch })));
    const outcomes = await Promise.all(saves);
    expect(outcomes.toSorted()).toEqual([...Array(7).fill('412 precondition_failed'), 'allowed']);
    expect((await t.client.agents.get('a')).description).toBe(`${outcomes.indexOf('allowed')}`);

    const create = { body: { description: 'd' }, headers: { 'if-none-match': '*' } };
    const stale = [
      t.client.agents.publish('a', { ifMatch }),
      t.client.agents.delete('a', { ifMatch }),
      t.client.agents.put('gone', { description: 'd' }, { ifMatch }),
      t.client.request('PUT', '/v1/agents/a', create),
    ];
    expect(await Promise.all(stale.map(refusal))).toEqual(Array(4).fill('412 precondition_failed'));
  });
});

describe('targets', () => {
  test('are listed, searched and switched in the draft alone', async () => {
    const agents = { boss: {}, analyst: { description: 'Crunches NUMBERS' } };
    const t = await stack.tenant({ agents, flows: { audit: oneStep('analyst') } });
    await t.client.flows.unpublish('audit');
    await t.client.agents.setTargets('boss', { enabled: true });
    await t.client.agents.setTargets('boss', { enabled: false, names: ['analyst'] });
    expect(await t.client.agents.targets('boss', { limit: 1 }).all()).toMatchObject([
      { name: 'analyst', type: 'agent', enabled: false, published: true },
      { name: 'audit', type: 'flow', enabled: true, published: false },
    ]);
    expect(await t.client.agents.targets('boss', { q: 'numbers' }).all()).toMatchObject([{ name: 'analyst' }]);
    expect((await t.client.agents.get('boss', { mode: 'release' })).targets).toBeUndefined();
  });

  test('changes made at once through two gateways all count', async () => {
    const names = range(20).map((index) => `w${index}`);
    const t = await stack.tenant({ agents: Object.fromEntries(['boss', ...names].map((name) => [name, {}])) });
    const port = await freePort();
    const second = await stack.serve('gateway', { BATON_PORT: String(port) });
    const clients = [t.client, new BatonClient({ url: `http://127.0.0.1:${port}`, key: t.key })];
    const releases = await Promise.all(
      names.map(async (name, index) => {
        const { agents } = clients[index % 2]!;
        await agents.setTargets('boss', { enabled: true, names: [name] });
        return (await agents.publish('boss')).number;
      }),
    );
    await second.kill();
    expect((await t.client.agents.get('boss', { mode: 'release' })).targets!.toSorted()).toEqual(names.toSorted());
    expect(new Set(releases).size).toBe(20);
  });
});

describe('releases', () => {
  test('a release run has only what is published, in whichever order', async () => {
    const boss = { targets: ['early', 'late'], reply: callThenTell(delegate('late')) };
    const t = await stack.tenant({ agents: { early: {}, late: {}, boss } }, { publish: false });
    const outcome = async (mode?: 'debug') =>
      outcomeOf(heard(await t.run({ agent: 'boss', input: 'go', mode })).results[0]);
    expect(await outcome('debug')).toBe('completed');
    expect(await refusal(outcome())).toMatch(/^404/);
    await t.client.agents.publish('boss');
    expect(await outcome()).toBe('tool_not_allowed');
    await t.client.agents.publish('early');
    expect(await outcome()).toBe('unknown_target');
    await t.client.agents.publish('late');
    expect(await outcome()).toBe('completed');
  });

  test('a rollback makes any release current, and the next release builds on that one', async () => {
    const { client } = await stack.tenant({ agents: { a: { description: 'a1' }, b: { description: 'b1' } } });
    const live = async () =>
      (await client.agents.list({ mode: 'release' }).all()).map(({ description }) => description);
    await client.agents.put('a', { description: 'a2' });
    await client.agents.publish('a');
    await client.agents.unpublish('b');
    expect(await client.releases.rollback(1)).toMatchObject({ number: 1, current: true, by: 'ada' });
    expect(await client.agents.get('a')).toMatchObject({ description: 'a2', published: true, changed: true });
    expect((await client.agents.publish('b')).number).toBe(5);

    const seen = [];
    for (const number of [5, 4, 3, 2, 1]) seen.push(await client.releases.rollback(number).then(live));
    expect(seen).toEqual([['a1', 'b1'], ['a2'], ['a2', 'b1'], ['a1', 'b1'], ['a1']]);
    const listed = await client.releases.list({ limit: 2 }).all();
    expect(listed.map(({ number, current }) => `${number}${current ? '*' : ''}`)).toEqual(['5', '4', '3', '2', '1*']);
    for (const number of [0, 6, 1.5, NaN])
      expect(await refusal(client.releases.rollback(number))).toBe('404 not_found');
  });

  test('deleting a draft leaves its published version, which can still be unpublished', async () => {
    const t = await stack.tenant({ agents: { a: {} } });
    await t.client.agents.delete('a');
    await t.run({ agent: 'a', input: 'go' });
    await t.client.agents.unpublish('a');
    expect(await refusal(t.run({ agent: 'a', input: 'go' }))).toMatch(/^404/);
  });

  test.each(['debug', 'release'] as const)('a %s run keeps its definitions through many edits', async (mode) => {
    const edited = gate();
    const script = callThenTell(delegate('worker'));
    const boss = { targets: ['worker'], reply: async (request: any) => (await edited, script(request)) };
    const t = await stack.tenant({ agents: { worker: { system: 'OLD', reply: ({ system }) => system }, boss } });
    const run = await t.start({ agent: 'boss', input: 'go', mode });
    for (const index of range(40)) await t.client.agents.put('worker', { description: `${index}` });
    await t.client.agents.publish('worker');
    await t.client.agents.delete('worker');
    edited.open();
    expect(heard(await t.wait(run)).results).toMatchObject([{ output: 'OLD' }]);
  });
});

describe('permissions', () => {
  test('only an admin changes them, and nothing that an editor can do undoes that', async () => {
    const t = await stack.tenant({ agents: { pay: {} } });
    const [editor, bob] = [await t.as('eve', ['editor']), await t.as('bob')];
    const draft = await editor.agents.get('pay');
    await t.client.agents.setPermissions('pay', ['role:finance']);
    expect(await refusal(editor.agents.setPermissions('pay', '*'))).toBe('403 forbidden');
    expect(await refusal(editor.agents.put('pay', draft))).toBe('403 forbidden');
    await editor.agents.delete('pay');
    await editor.agents.put('PAY', { ...draft, use: undefined });
    await editor.agents.publish('pay');
    await editor.releases.rollback(1);
    expect(await editor.agents.permissions('pay')).toEqual({ use: ['role:finance'] });
    expect(await refusal(t.run({ agent: 'pay', input: 'go' }, bob))).toBe('403 permission_denied');
  });

  test('a user sees what is published and open to them, without prompts', async () => {
    const params = { depth: { type: 'int' as const } };
    const t = await stack.tenant({
      agents: { open: {}, closed: { use: [] } },
      flows: { f: { ...oneStep('open'), params } },
    });
    await t.define({ agents: { unpublished: {} } }, { publish: false });
    const [bob, release] = [await t.as('bob'), { mode: 'release' } as const];
    const standing = { etag: expect.any(String), published: true, changed: false };
    expect(await bob.agents.list(release).all()).toMatchObject([{ name: 'open' }]);
    expect(await bob.agents.get('open', release)).toEqual({ name: 'open', description: 'Is open.', ...standing });
    expect(await bob.flows.get('f', release)).toEqual({ name: 'f', description: 'f', params, ...standing });
    expect(await refusal(bob.agents.get('closed', release))).toBe('404 not_found');
    for (const read of [
      () => bob.agents.get('open'),
      () => bob.agents.list().all(),
      () => bob.agents.targets('open').all(),
    ]) {
      expect(await refusal(read())).toBe('403 forbidden');
    }
    expect(await (await stack.tenant()).client.agents.list(release).all()).toEqual([]);
  });
});

test('every earlier version reads back as it was, in any order, in a process that never saw it', async () => {
  const store = new Store(stack.env.REDIS_URL!, { ...DEFAULT_SETTINGS, directory: '' });
  await once(store.redis, 'ready');
  store.usableSince = Date.now();
  const step = fc.tuple(
    fc.constantFrom('put', 'put', 'delete', 'publish', 'unpublish', 'rollback'),
    fc.nat(),
    fc.nat(),
  );
  const property = fc.asyncProperty(fc.array(step, { minLength: 80, maxLength: 80 }), async (steps) => {
    const { client, id } = await stack.tenant();
    const { head, debugRuns } = tenantKeys(id);
    await stack.redis.sadd(debugRuns, 'an open run');
    const history: Record<Mode, Record<string, string | undefined>[]> = { debug: [{}], release: [{}] };
    let current = 0;
    for (const [index, [action, pick]] of steps.entries()) {
      const [name, drafts] = [`a${pick % 3}`, history.debug.at(-1)!];
      if (action === 'put') {
        await client.agents.put(name, { description: `${index}` });
        history.debug.push({ ...drafts, [name]: `${index}` });
      } else if (action === 'delete' && drafts[name]) {
        await client.agents.delete(name);
        history.debug.push({ ...drafts, [name]: undefined });
      } else if (
        (action === 'publish' && drafts[name]) ||
        (action === 'unpublish' && history.release[current]![name])
      ) {
        await client.agents[action](name);
        const published = action === 'publish' ? drafts[name] : undefined;
        current = history.release.push({ ...history.release[current], [name]: published }) - 1;
      } else if (action === 'rollback' && current > 0) {
        await client.releases.rollback((current = 1 + (pick % (history.release.length - 1))));
      }
    }

    const [reader, born] = [new CatalogReader(store), (await stack.redis.hget(head, 'born'))!];
    for (const [index, [, , pick]] of steps.entries()) {
      const mode = index % 2 ? 'debug' : 'release';
      const revision = pick % history[mode].length;
      const agents = (await reader.catalog(id, { born, mode, revision })).list('agent');
      const read = Object.fromEntries(agents.map(({ name, document }) => [name, document.description]));
      expect(read).toEqual(history[mode][revision]);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 5, endOnFailure: true }).finally(() => store.close());
});
