// The largest flows, and flow-trigger replicas that die.
import { expect, test } from '@jest/globals';
import { each, node } from './support/flow-simulation.js';
import { echo, lister, step } from './support/flows.js';
import { gate, range } from './support/signals.js';
import { useStack } from './support/use-stack.js';

const stack = useStack({
  services: ['gateway', 'coordinator', 'worker', 'flow-trigger', 'flow-trigger'],
  env: { BATON_LEASE_MS: '3000' },
});
const numbers = (count: number) => range(count).map(String);
const fanOut = (agent: string, maxFanout: number) => ({
  maxFanout,
  nodes: {
    list: step('lister', '$task', each('dig')),
    dig: step(agent, '{{item}}', 'join'),
    join: step('gatherer', '$dig.all.output', '$return'),
  },
});

test('a fan-out takes 1,000 items if the budget does, and no more', async () => {
  const t = await stack.tenant({ agents: { echo, lister, gatherer: echo }, flows: { f: fanOut('echo', 50) } });
  const run = (count: number, turns: number) =>
    t.client.run({ flow: 'f', input: numbers(count).join(' '), budget: { turns } });
  expect(await run(1000, 1002)).toMatchObject({ output: numbers(1000).join('\n\n'), usage: { turns: 1002 } });
  expect((await run(1001, 2000)).error?.code).toBe('too_many_items');
  expect([t.seen('echo').count, t.seen('gatherer').count]).toEqual([1000, 1]);
  expect((await run(1000, 20)).error?.code).toBe('budget_exceeded');
  expect(t.seen('echo').count).toBeLessThan(1020);
}, 120_000);

test('a flow takes 500 nodes, which the default budget just covers, and no more', async () => {
  const chain = (count: number) => {
    const link = (index: number) =>
      node(index ? `$n${index - 1}.output` : '$task', index + 1 < count ? `n${index + 1}` : '$return');
    return { flows: { f: { nodes: Object.fromEntries(range(count).map((index) => [`n${index}`, link(index)])) } } };
  };
  const t = await stack.tenant({ agents: { echo: { reply: ({ prompt }) => `${Number(prompt) + 1}` } }, ...chain(500) });
  expect((await t.run({ flow: 'f', input: '0' })).output).toBe('500');
  await expect(t.define(chain(501))).rejects.toThrow(/at most 500 nodes/);
}, 120_000);

test('no step is repeated or lost when replicas are killed in mid-flow', async () => {
  const [firstKill, lastKill] = [gate<unknown>(), gate<unknown>()];
  const kill = () => stack.process('flow-trigger').kill();
  const reply = ({ prompt }: { prompt: string }) => {
    if (prompt === '20') firstKill.open(kill());
    // Steps end while no replica is there, and the next one has to rebuild the flow's state.
    if (prompt === '40') lastKill.open(firstKill.then(kill));
    return prompt;
  };
  const t = await stack.tenant({
    agents: { digger: { reply }, lister, gatherer: echo },
    flows: { f: fanOut('digger', 8) },
  });
  const run = await t.start({ flow: 'f', input: numbers(80).join(' ') });
  await lastKill;
  expect((await t.client.runs.get(run.id)).status).toBe('running');
  await stack.serve('flow-trigger');
  expect((await t.wait(run)).output).toBe(numbers(80).join('\n\n'));
  expect(['lister', 'digger', 'gatherer'].map((agent) => t.seen(agent).count)).toEqual([1, 80, 1]);
});
