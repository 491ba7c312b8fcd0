import { describe, expect, test } from '@jest/globals';
import { call } from '#models/stand-in';
import { boss, impatient } from './support/faults.js';
import { REDIS_PASSWORD } from './support/redis-servers.js';
import { eventually, gate, range } from './support/signals.js';
import { useOwnStacks, useStack } from './support/use-stack.js';

const ownStack = useOwnStacks();

const clerk = {
  tools: ['pay'],
  reply: ({ turn, prompt, results }) => (turn === 0 ? call('pay', { prompt }) : `paid ${results[0].prompt}`),
};

describe('between the services and Redis', () => {
  const stack = useStack({ wired: true });

  test('a script whose reply is lost takes effect once, whichever it is', async () => {
    const t = await stack.tenant({ agents: { boss, clerk } });
    const scripts = [
      /"guard":/, // starts the run
      /"token":"[^"]+","leaseMs"/, // claims the first turn
      /"type":"start"/, // delegates
      /"type":"mark"/, // records that the tool starts
      /"type":"resolve"/, // records its result
    ];
    const losing = (async () => {
      for (const script of scripts) await stack.wire.loseNextReply(script);
    })();
    const run = await t.run({ agent: 'boss', input: 'once' });
    await losing;

    expect(run).toMatchObject({ output: 'paid once', usage: { turns: 4 } });
    expect([t.seen('boss').count, t.seen('clerk').count, t.toolCalls.count]).toEqual([2, 2, 1]);
    const types = (await t.events(run)).map(({ type }) => type);
    expect(types.filter((type) => /^(run|work|tool)\./.test(type))).toHaveLength(10);
  });

  test('a cut refuses new runs and loses no open one', async () => {
    const paid = gate();
    const t = await stack.tenant({ agents: { boss, clerk }, onTool: ({ args }) => paid.then(() => args) });
    const run = await t.start({ agent: 'boss', input: 'open' });
    await t.toolCalls.nth(1);
    stack.wire.cut();
    paid.open();
    await expect(impatient(stack, t).runs.start({ agent: 'boss', input: 'no' })).rejects.toMatchObject({ status: 503 });
    stack.wire.mend();

    expect((await t.wait(run)).output).toBe('paid open');
    expect([t.seen('boss').count, t.toolCalls.count]).toEqual([2, 1]);
  });

  test('connections that go silent are replaced', async () => {
    const paid = gate();
    const t = await stack.tenant({ agents: { boss, clerk }, onTool: ({ args }) => paid.then(() => args) });
    const run = await t.start({ agent: 'boss', input: 'open' });
    await t.toolCalls.nth(1);
    const subscribers = async () =>
      (await stack.servers.each((server) => server.client('LIST', 'TYPE', 'PUBSUB'))).join();
    const addresses = async () => (await subscribers()).match(/ addr=\S+/g) ?? [];
    const silenced = await addresses();
    stack.wire.silence();
    paid.open();

    expect((await t.wait(run)).output).toBe('paid open');
    expect(t.toolCalls.count).toBe(1);
    await eventually(addresses, (now) => now.some((address) => !silenced.includes(address)));
  });
});

test.each(['kill', 'freeze'] as const)(
  'work goes on at the replica that Sentinel promotes after a %s',
  async (fault) => {
    const stack = await ownStack({ topology: 'sentinel' });
    const paid = gate();
    const t = await stack.tenant({ agents: { boss, clerk }, onTool: ({ args }) => paid.then(() => args) });
    const runs = await Promise.all(range(5).map((n) => t.start({ agent: 'boss', input: `${n}` })));
    await t.toolCalls.nth(5);
    // Only what the replica has is promised.
    await stack.redis.set('marker', 1);
    expect(await stack.redis.wait(1, 0)).toBe(1);
    await stack.process('redis')[fault]();
    paid.open();

    for (const [n, run] of runs.entries()) expect((await t.wait(run)).output).toBe(`paid ${n}`);
    expect((await t.run({ agent: 'boss', input: 'later' })).output).toBe('paid later');
    expect(t.toolCalls.count).toBe(6);
  },
);

test('TLS with a password works, and a wrong password is refused without being shown', async () => {
  const stack = await ownStack({ topology: 'tls' });
  const wrong = stack.launch('mail-router', { REDIS_URL: stack.env.REDIS_URL.replace('//:', '//:not-') });
  const t = await stack.tenant({ agents: { boss, clerk } });
  expect((await t.run({ agent: 'boss', input: 'safely' })).output).toBe('paid safely');

  expect(await wrong.exited).toBe(1);
  expect(wrong.lines.items.join()).toContain('refused the user name or password');
  for (const secret of [REDIS_PASSWORD, encodeURIComponent(REDIS_PASSWORD)])
    expect(stack.logs.join()).not.toContain(secret);
});

test('a service says why it does not trust a certificate', async () => {
  const stack = await ownStack({ topology: 'tls', services: [] });
  const service = stack.launch('mail-router', { NODE_EXTRA_CA_CERTS: undefined });
  expect(await service.says(/Redis is away/)).toMatch(/self.signed certificate/);
});
