import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';
import { call } from '#models/stand-in';
import { boss, SHORT_LEASE } from './support/faults.js';
import { gate, never, range } from './support/signals.js';
import { callThenTell, heard, outcomeOf } from './support/tenant.js';
import { useOwnStacks } from './support/use-stack.js';

const ownStack = useOwnStacks();
const APART = ['gateway', 'coordinator', 'worker'];
const POISON_TOOLS = fileURLToPath(new URL('./fixtures/poison-tools.mjs', import.meta.url));

test('after a kill, a call that ended stays ended, a safe one runs again, and any other is interrupted', async () => {
  const stack = await ownStack({ env: SHORT_LEASE });
  let isKilled = false;
  const calls = [call('pay', { quick: true }), call('lookup'), call('save'), call('pay')];
  const t = await stack.tenant({
    agents: { clerk: { tools: ['*'], reply: callThenTell(...calls) } },
    onTool: ({ args }) => (args.quick || isKilled ? { status: 'fine' } : never),
  });
  const run = await t.start({ agent: 'clerk', input: 'go' });
  await t.toolCalls.nth(4);
  for await (const { type } of t.client.runs.events(run.id)) if (type === 'tool.returned') break;
  await stack.process('all').kill();
  isKilled = true;
  await stack.serve('all');

  expect(heard(await t.wait(run)).results.map(outcomeOf)).toEqual(['fine', 'fine', 'fine', 'interrupted']);
  const [before, after] = [t.toolCalls.items.slice(0, 4), t.toolCalls.items.slice(4)].map((made) =>
    made.map(({ name, idempotencyKey }) => `${name} ${idempotencyKey}`).sort(),
  );
  expect(after).toEqual(before.filter((made) => !made.startsWith('pay')));
  expect(t.seen('clerk').count).toBe(2);
});

test('a frozen process loses its turn to another, and what it has when it wakes is dropped', async () => {
  const stack = await ownStack({ services: ['gateway', 'coordinator'], env: SHORT_LEASE });
  const [late, inTime] = [gate<any>(), gate<string>()];
  const t = await stack.tenant({
    agents: { clerk: { tools: ['pay'], reply: () => (t.seen('clerk').count === 1 ? late : inTime) } },
  });
  const frozen = stack.process('coordinator');
  const run = await t.start({ agent: 'clerk', input: 'go' });
  await t.seen('clerk').nth(1);
  frozen.freeze();
  late.open(call('pay'));
  await stack.serve('coordinator');
  await t.seen('clerk').nth(2);
  frozen.thaw();
  // It drains before it exits, so by then it has done all that it would with the late answer.
  expect(await frozen.kill('SIGTERM')).toBe(0);
  inTime.open('from the second holder');

  expect(await t.wait(run)).toMatchObject({ output: 'from the second holder', usage: { turns: 1 } });
  expect(t.toolCalls.count).toBe(0);
});

test('SIGTERM lets a short turn end, and hands a long one back without waiting for its lease', async () => {
  const env = { BATON_LEASE_MS: '600000', BATON_DRAIN_SECONDS: '1' };
  const stack = await ownStack({ env });
  const [signalled, exited] = [gate(), gate()];
  const t = await stack.tenant({
    agents: {
      short: { reply: () => signalled.then(() => 'short') },
      long: { reply: () => exited.then(() => 'long') },
      clerk: { tools: ['save'], reply: callThenTell(call('save')) },
    },
    onTool: () => exited.then(() => 'saved'),
  });
  const runs = await Promise.all(['short', 'long', 'clerk'].map((agent) => t.start({ agent, input: 'go' })));
  await Promise.all([t.seen('short').nth(1), t.seen('long').nth(1), t.toolCalls.nth(1)]);
  const exit = stack.process('all').kill('SIGTERM');
  signalled.open();
  expect(await exit).toBe(0);
  exited.open();
  await stack.serve('all');

  const [short, long, clerk] = await Promise.all(runs.map((run) => t.wait(run)));
  expect([short.output, long.output, heard(clerk).results]).toEqual(['short', 'long', ['saved']]);
  expect([t.seen('short').count, t.seen('long').count, t.toolCalls.count]).toEqual([1, 2, 2]);
});

test('a turn that kills five processes fails as crashed, and the turns beside it go on', async () => {
  const settings = { toolModules: [{ path: POISON_TOOLS, tenants: ['*'] }] };
  const stack = await ownStack({ services: APART, settings, env: { BATON_LEASE_MS: '600' } });
  const innocents = range(4).map(String);
  let deaths = 0;
  // The others are in the middle of their turns at four of the deaths.
  const clerk = ({ prompt }) => (prompt === 'poison' ? call('poison') : deaths < 4 ? never : 'spared');
  const t = await stack.tenant({ agents: { boss, clerk: { tools: ['poison'], reply: clerk } } });
  const runs = await Promise.all(innocents.map((input) => t.start({ agent: 'boss', input })));
  await t.seen('clerk').nth(innocents.length);
  const poisoned = await t.start({ agent: 'boss', input: 'poison' });
  for (let worker = stack.process('worker'); deaths < 5; worker = stack.launch('worker')) {
    await worker.exited;
    deaths++;
  }

  expect((await t.wait(poisoned)).output).toBe('crashed');
  for (const run of runs) expect((await t.wait(run)).output).toBe('spared');
  expect(stack.processes('worker')).toHaveLength(1);
}, 120_000);
