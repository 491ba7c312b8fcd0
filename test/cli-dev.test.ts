import { once } from 'node:events';
import { rmSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { Redis } from 'ioredis';
import { BatonClient } from '#client/index';
import { type StandIn, startStandIn } from '#models/stand-in';
import { Desk } from './support/desk.js';

const SOCKET = '.baton/redis/redis.sock';
let desk: Desk;
let model: StandIn;

beforeAll(async () => void (model = await startStandIn((r) => `${r.system} ${r.users.join(' ')}`)));
afterAll(() => model.close());
beforeEach(() => {
  desk = new Desk();
  desk.write({ 'agents/a/agent.json': { description: 'a', model: 'm' }, 'agents/a/system.md': 'first' });
});
afterEach(() => desk.clear());

async function startDev() {
  const dev = desk.start(['dev'], { OPENAI_BASE_URL: model.url });
  const [, url, key] = await dev.says(/Console: (\S+)\/#key=(\w+)\n/);
  const client = new BatonClient({ url, key });
  return { dev, key, client, answer: async () => (await client.run({ agent: 'a', input: 'hi' })).output };
}

test('it publishes files as they change, and keeps the last good version', async () => {
  const { dev, client, answer } = await startDev();
  desk.write({ 'agents/a/system.md': 'second' });
  await dev.says(/agent a: updated, published/);
  expect(await answer()).toBe('second hi');

  desk.write({ 'agents/a/agent.json': '{"description": ', 'agents/a/system.md': 'third' });
  await dev.says(/agents\/a\/agent.json[^]*The last good version stays in use/);
  expect(await answer()).toBe('second hi');

  desk.write({ 'agents/a/agent.json': { description: 'a', model: 'm' }, 'teams/t/team.json': { lead: 'a' } });
  await dev.says(/team t: created, published/);
  expect(await answer()).toBe('third hi');

  rmSync(desk.path('teams'), { recursive: true });
  await dev.says(/team t: deleted, unpublished/);

  await client.agents.put('a', { ...(await client.agents.get('a')), system: 'from the console' });
  desk.write({ 'agents/a/system.md': 'fourth' });
  await dev.says(/conflict[^]*The last good version stays in use/);
  expect((await client.agents.get('a')).system).toBe('from the console');

  desk.write({ 'baton.json': {} });
  await dev.says(/baton.json changed. Restart/);
  expect((await dev.stop()).status).toBe(0);
});

test('its Redis is private, comes back if it dies, ends with its owner, and keeps the data', async () => {
  desk.write({ '.baton/left-by-another-command': '' });
  const { dev, key, client, answer } = await startDev();
  expect(await desk.shell('git init -q && git status -suall .baton')).toBe('?? .baton/left-by-another-command\n');
  const { session } = await client.run({ agent: 'a', input: 'one' });
  expect(statSync(desk.path(SOCKET)).mode & 0o077).toBe(0);
  expect((await desk.baton(['dev'])).stderr).toContain(`already running on ${desk.path('.baton')}, at ${client.url}`);

  const redis = new Redis(desk.path(SOCKET));
  const [port, sync, info] = await Promise.all([
    redis.config('GET', 'port'),
    redis.config('GET', 'appendfsync'),
    redis.info(),
  ]);
  redis.disconnect();
  expect([port[1], sync[1]]).toEqual(['0', 'always']);
  process.kill(Number(/process_id:(\d+)/.exec(info)[1]), 'SIGKILL');
  await dev.says(/Starting it again/);
  expect(await answer()).toBe('first hi');

  const watching = connect(desk.path(SOCKET)).resume();
  await once(watching, 'connect');
  await Promise.all([new Promise((closed) => watching.on('error', () => {}).on('close', closed)), dev.stop('SIGKILL')]);

  desk.write({ 'agents/a/agent.json': 'broken while it was down' });
  const again = await startDev();
  expect(again.key).toBe(key);
  expect((await again.client.run({ session, input: 'two' })).output).toBe('first one two');
});

test('with no good version to keep, a broken workspace is a refusal to start', async () => {
  desk.write({ 'agents/a/agent.json': {} });
  const { status, stderr } = await desk.baton(['dev']);
  expect([status, stderr]).toEqual([1, expect.stringContaining('agents/a/agent.json: description')]);
  expect((await desk.baton(['dev', 'nowhere'])).stderr).toContain('"nowhere" is not a folder');
});
