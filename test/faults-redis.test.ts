import { describe, expect, test } from '@jest/globals';
import { call } from '#models/stand-in';
import { FORMAT_KEY } from '#store/keys';
import { boss, emptyQueues, fillRedis, impatient, jobsWaiting, SHORT_LEASE } from './support/faults.js';
import { eventually, gate, never, range } from './support/signals.js';
import { useOwnStacks, useStack } from './support/use-stack.js';

const ownStack = useOwnStacks();

describe('services outlive their Redis', () => {
  const stack = useStack({ env: SHORT_LEASE });

  const outages = {
    killed: [() => Promise.all(stack.processes('redis').map((redis) => redis.kill())), () => stack.startRedis()],
    frozen: [
      () => stack.processes('redis').forEach((redis) => redis.freeze()),
      () => stack.processes('redis').forEach((redis) => redis.thaw()),
    ],
  };

  test.each(Object.entries(outages))('%s: new runs are refused, and an open turn is not repeated', async (_, steps) => {
    const [begin, end] = steps;
    const answer = gate<string>();
    const t = await stack.tenant({ agents: { boss, clerk: { reply: () => answer } } });
    const run = await t.start({ agent: 'boss', input: 'accepted' });
    await t.seen('clerk').nth(1);
    await begin();
    answer.open('done');
    const refused = impatient(stack, t).runs.start({ agent: 'boss', input: 'refused' });
    await expect(refused).rejects.toMatchObject({ status: 503, code: 'store_unavailable' });
    await end();

    expect((await t.wait(run)).output).toBe('done');
    await t.run({ agent: 'boss', input: 'later' });
    expect(t.seen('clerk').items.map(({ prompt }) => prompt)).toEqual(['accepted', 'later']);
  });

  test.each([
    ['90%', 0.95],
    ['wholly', 3],
  ])('%s full: new runs are refused, open ones end, and a cancel works', async (_, share) => {
    const isFull = gate();
    const sends = [
      call('Delegate', { agent: 'clerk', prompt: 'a', wait: true }),
      call('Mail', { address: 'desk', message: 'b', delivery: 'ask' }),
    ];
    const t = await stack.tenant({
      agents: {
        root: {
          root: true,
          reply: ({ turn, results }) => isFull.then(() => (turn ? results.map(({ output }) => output).join() : sends)),
        },
        clerk: {},
        stuck: { reply: () => never },
      },
      teams: { desk: { agents: { lead: { reply: () => 'lead did b' } } } },
    });
    const [open, stuck] = await Promise.all(['root', 'stuck'].map((agent) => t.start({ agent, input: 'go' })));
    const hanging = await t.seen('stuck').nth(1);
    // Enough that the last twentieth holds these runs.
    for (const n of range(16)) await stack.redis.setrange(`ballast:${n}`, 2_000_000, '.');
    await fillRedis(stack, share);
    const refused = await impatient(stack, t)
      .runs.start({ agent: 'clerk', input: 'refused' })
      .catch((error) => error);
    expect(refused).toMatchObject({ status: 503, message: expect.stringContaining('full') });
    isFull.open();

    expect((await t.wait(open)).output).toBe('clerk did a,lead did b');
    expect((await t.events(open)).at(-1).type).toBe('run.ended');
    expect((await t.client.runs.cancel(stuck.id)).status).toBe('cancelled');
    await hanging.aborted;
    await fillRedis(stack, 0);
    await t.run({ agent: 'clerk', input: 'later' });
  });
});

test('queued mail is read once and in order after every process and Redis were killed at once', async () => {
  const stack = await ownStack({ env: SHORT_LEASE });
  const restarted = gate();
  const lead = { reply: ({ users }) => restarted.then(() => users.join()) };
  const t = await stack.tenant({ teams: { desk: { agents: { lead } } } });
  const inputs = range(10).map(String);
  const runs = [];
  for (const input of inputs) runs.push(await t.start({ to: 'desk', input, delivery: 'queue' }));
  await Promise.all(stack.processes().map((child) => child.kill()));
  restarted.open();
  await Promise.all([stack.serve('all'), stack.startRedis()]);

  expect((await t.wait(runs.at(-1))).output).toBe(inputs.join());
});

test('jobs that an operator deletes are added again, and a backlog is left alone', async () => {
  const stack = await ownStack({ services: ['gateway', 'coordinator'] });
  const t = await stack.tenant({ agents: { boss, clerk: {} } });
  const start = (count: number) => Promise.all(range(count).map((n) => t.start({ agent: 'boss', input: `${n}` })));
  const deleted = await start(3);
  await jobsWaiting(stack, 'worker', 3);
  await emptyQueues(stack);
  await jobsWaiting(stack, 'worker', 3);
  const waiting = await start(2);
  await jobsWaiting(stack, 'worker', 5);
  // Once it has looked for a job and found it, the rescuer leaves it alone for longer than it first waited.
  const [due] = await stack.servers.keys('baton:*:due');
  await eventually(async () => (await stack.redis.zcount(due, Date.now() + 4000, '+inf')) === 5);
  await jobsWaiting(stack, 'worker', 5);
  await stack.serve('worker');

  for (const run of [...deleted, ...waiting]) expect((await t.wait(run)).status).toBe('completed');
  expect(t.seen('clerk').count).toBe(5);
  const readded = stack.logs.filter((line) => line.includes('gone missing')).map((line) => JSON.parse(line).count);
  expect(readded.reduce((sum, count) => sum + count)).toBe(3);
});

test('SIGTERM ends a service whose Redis is away', async () => {
  const stack = await ownStack({ env: { BATON_DRAIN_SECONDS: '0' } });
  const t = await stack.tenant({ agents: { clerk: { reply: () => never } } });
  await t.start({ agent: 'clerk', input: 'go' });
  await t.seen('clerk').nth(1);
  await Promise.all(stack.processes('redis').map((redis) => redis.kill()));
  expect(await stack.process('all').kill('SIGTERM')).toBe(0);
});

describe('a service refuses to start', () => {
  async function refusal(stack) {
    const service = stack.launch('mail-router');
    expect(await service.exited).toBe(1);
    return service.lines.items.join('\n');
  }

  test('on a Redis that may evict, and stops if its Redis comes back as one', async () => {
    const stack = await ownStack({ services: ['mail-router'] });
    const running = stack.process('mail-router');
    const { direct } = stack.servers.nodes.at(-1);
    await direct.config('SET', 'maxmemory-policy', 'volatile-lru');
    await stack.servers.each((server) => server.client('KILL', 'TYPE', 'normal'));
    expect(await refusal(stack)).toContain('maxmemory-policy noeviction');
    expect(await running.exited).toBe(1);
  });

  test('on a Redis without an append-only file, unless that is waived', async () => {
    const stack = await ownStack({ services: [], redisArgs: ['--appendonly', 'no'] });
    const waived = stack.serve('mail-router', { BATON_REDIS_DURABILITY: 'unchecked' });
    expect(await refusal(stack)).toContain('appendonly yes');
    await waived;
  });

  test('on data of a newer format, which it leaves as it is', async () => {
    const stack = await ownStack({ services: [] });
    await stack.redis.set(FORMAT_KEY, 99);
    expect(await refusal(stack)).toMatch(/format version 99.*Upgrade/);
    expect(await stack.redis.get(FORMAT_KEY)).toBe('99');
  });
});
