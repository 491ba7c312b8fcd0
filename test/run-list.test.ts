import { beforeAll, describe, expect, test } from '@jest/globals';
import type { BatonClient } from '#client/index';
import type { Run, RunQuery } from '#core/api/runs';
import { call, httpError } from '#models/stand-in';
import { recordKey } from '#store/keys';
import { refusal } from './support/http.js';
import { gate, never, range } from './support/signals.js';
import type { TestTenant } from './support/tenant.js';
import { useStack } from './support/use-stack.js';

const stack = useStack();
const idsOf = (items: { id: string }[]) => items.map(({ id }) => id);
const tokensOf = ({ usage }: Run) => usage.inputTokens + usage.outputTokens;
const ask = call('AskUser', { question: 'Well?' });

describe('with runs in every state', () => {
  const STATUSES = ['running', 'waiting', 'completed', 'failed', 'cancelled'] as const;
  const replies = { waiting: ask, completed: 'done', failed: httpError(400), running: never, cancelled: never };
  const agent = {
    tools: ['lookup', 'AskUser'],
    reply: ({ turn, prompt }) => (turn === 0 ? call('lookup') : replies[prompt.trim()]),
  };
  const runs: Run[] = [];
  let t: TestTenant;
  let bob: BatonClient;

  beforeAll(async () => {
    const agents = { Über: agent, plain: agent };
    const [first, second] = [await stack.tenant({ agents }), await stack.tenant({ agents })];
    [t, bob] = [first, await first.as('bob')];
    const starters = [
      [t, t.client],
      [t, bob],
      [second, await second.as('bob')],
    ] as const;
    for (const [tenant, client] of starters) {
      for (const name of Object.keys(agents)) {
        for (const status of STATUSES) {
          const earlier = tenant.seen(name).count;
          // Some runs use the same number of tokens, and some more.
          const run = await client.runs.start({ agent: name, input: status + ' '.repeat((runs.length % 3) * 40) });
          await tenant.seen(name).nth(earlier + 2);
          if (status === 'cancelled') await client.runs.cancel(run.id);
          runs.push(await (status === 'running' ? client.runs.get(run.id) : client.runs.wait(run.id)));
          expect(runs.at(-1)!.status).toBe(status);
        }
      }
    }
  });

  function expected({ tenant, user, target, status, idleFor, sort }: RunQuery) {
    const scoreOf = sort === 'tokens' ? tokensOf : (run: Run) => Date.parse(run.createdAt);
    return runs
      .filter((run) => (tenant ?? run.tenant) === run.tenant && (user ?? run.user) === run.user)
      .filter((run) => (!target || run.target === 'Über') && (status ?? run.status) === run.status)
      .filter((run) => idleFor === undefined || run.endedAt === null)
      .sort((a, b) => scoreOf(b) - scoreOf(a) || (a.id < b.id ? 1 : -1));
  }

  test.each(['age', 'tokens'] as const)(
    'every mix of filters gives just its runs, by %s, across pages',
    async (sort) => {
      const choices = { tenant: [t.id], user: ['bob'], target: ['u\u0308BER'], status: STATUSES, idleFor: [0] };
      let queries: RunQuery[] = [{ sort, limit: 4 }];
      for (const [field, values] of Object.entries(choices)) {
        queries = queries.flatMap((query) => [query, ...values.map((value) => ({ ...query, [field]: value }))]);
      }
      for (const query of queries) {
        expect([query, idsOf(await stack.operator.runs.list(query).all())]).toEqual([query, idsOf(expected(query))]);
      }
    },
  );

  test('a user sees their own and an admin their tenant, whatever the filters say', async () => {
    expect(await bob.runs.list().all()).toEqual(expected({ tenant: t.id, user: 'bob' }));
    expect(await t.client.runs.list().all()).toEqual(expected({ tenant: t.id }));
    expect(await bob.runs.list({ user: 'ada' }).all()).toEqual([]);
    for (const client of [bob, t.client])
      expect(await client.runs.list({ tenant: runs.at(-1)!.tenant }).all()).toEqual([]);
  });

  test('a bad filter is refused, not ignored', async () => {
    const queries = [
      { status: 'done' },
      { sort: 'cost' },
      { idleFor: -1 },
      { limit: 1001 },
      { cursor: 'x' },
      { agent: 'a' },
    ];
    for (const query of queries) expect(await refusal(bob.runs.list(query as any).page())).toBe('400 invalid_request');
  });
});

test('idleFor goes by the last progress, not by age', async () => {
  const t = await stack.tenant({ agents: { a: { reply: () => never } } });
  const [stuck, busy] = [await t.start({ agent: 'a', input: 'go' }), await t.start({ agent: 'a', input: 'go' })];
  await t.seen('a').nth(2);
  for (const index of await stack.servers.keys(`*:t:${t.id}:runs:open`)) {
    for (const { id } of [stuck, busy]) await stack.redis.zincrby(index, -600_000, id);
  }
  await stack.redis.hincrby(recordKey(stuck.id), 'progressAt', -600_000);
  expect(idsOf(await t.client.runs.list({ idleFor: 300 }).all())).toEqual([stuck.id]);
  expect(await t.client.runs.list({ idleFor: 900 }).all()).toEqual([]);
});

test('a cursor neither repeats nor skips a run while others start and end', async () => {
  const endings = range(24).map(() => gate<string>());
  const t = await stack.tenant({ agents: { a: { reply: ({ prompt }) => endings[prompt] ?? 'done' } } });
  const runs = await Promise.all(range(24).map((n) => t.start({ agent: 'a', input: String(n) })));
  const before = idsOf(await t.client.runs.list().all());
  const paged: string[] = [];
  for await (const { id } of t.client.runs.list({ limit: 3 })) {
    const ending = (paged.push(id) * 7) % 24;
    endings[ending]!.open('done');
    await Promise.all([t.wait(runs[ending]!), t.run({ agent: 'a', input: 'new' })]);
  }
  expect(before).toHaveLength(24);
  expect(paged).toEqual(before);
});

test('requests are listed once for each who may answer them, until they are answered', async () => {
  const approvers = ['role:finance', 'user:fay'];
  const t = await stack.tenant({
    agents: {
      a: {
        tools: ['AskUser', 'pay'],
        approve: ['pay'],
        approvers,
        reply: ({ turn }) => (turn ? 'done' : [ask, call('pay')]),
      },
    },
  });
  const [bob, fay, flo] = [await t.as('bob'), await t.as('fay', ['finance']), await t.as('flo', ['finance'])];
  const stranger = await (await stack.tenant()).as('fay', ['finance']);
  const runs = await Promise.all(range(3).map(() => bob.run({ agent: 'a', input: 'go' })));
  const waitingFor = (client: BatonClient) => client.runs.requests({ limit: 2 }).all();

  for (const [client, type] of [
    [bob, 'question'],
    [fay, 'approval'],
    [flo, 'approval'],
  ] as const) {
    const theirs = runs.flatMap(({ requests }) => requests).filter((request) => request.type === type);
    const listed = await waitingFor(client);
    expect(listed).toHaveLength(3);
    expect(listed).toEqual(expect.arrayContaining(theirs));
  }
  for (const client of [t.client, stranger]) expect(await waitingFor(client)).toEqual([]);
  for (const request of await waitingFor(fay)) await fay.runs.answer(request, { approved: true });
  expect(await waitingFor(flo)).toEqual([]);
});
