import fs from 'node:fs';
import { expect, test } from '@jest/globals';
import { call } from '#models/stand-in/replies';
import { folderWith } from './support/folders.js';
import { execute } from './support/image.js';
import { eventually, gate } from './support/signals.js';
import { callThenTell, heard } from './support/tenant.js';
import { useOwnStacks } from './support/use-stack.js';

const manual = fs.readFileSync(new URL('../docs/operations.md', import.meta.url), 'utf8');
const [, backUp] = /exec redis redis-cli (--rdb) /.exec(manual)!;
const [, restore] = /redis sh -c '(.*)' < baton.rdb/.exec(manual)!;

const start = useOwnStacks();

test("the manual's backup brings back keys, the catalog, ended runs and a run that was open", async () => {
  const stack = await start({
    topology: 'single',
    env: { BATON_LEASE_MS: '600' },
    redisArgs: ['--repl-diskless-sync-delay', '0'],
  });
  const answer = gate<string>();
  const reply = callThenTell(call('delegate', { agent: 'slow', prompt: 'Think.' }));
  const t = await stack.tenant({
    agents: { clerk: {}, slow: { reply: () => answer }, boss: { targets: ['slow'], reply } },
  });
  const ended = await t.run({ agent: 'clerk', input: 'before' });
  const open = await t.start({ agent: 'boss', input: 'Go.' });
  await t.seen('slow').nth(1);

  const file = `${folderWith()}/baton.rdb`;
  await execute('redis-cli', ['-u', stack.env.REDIS_URL!, backUp!, file]);
  const later = await t.run({ agent: 'clerk', input: 'after' });
  const [, cwd] = (await stack.redis.config('GET', 'dir')) as string[];
  await stack.process('all').kill();
  await stack.process('redis').kill();

  await execute('sh', ['-c', `(${restore}) < '${file}'`], { cwd });
  await stack.startRedis();
  await stack.serve('all');
  answer.open('Thought.');
  expect(heard(await t.wait(open)).results).toMatchObject([{ status: 'completed', output: 'Thought.' }]);
  expect(await t.client.runs.get(ended.id)).toEqual(ended);
  await expect(t.client.runs.get(later.id)).rejects.toMatchObject({ status: 404 });

  // What is written after the restore has to last too.
  const next = await t.run({ session: ended.session, input: 'again' });
  await stack.process('redis').kill();
  await stack.startRedis();
  await eventually(async () => (await fetch(`${stack.url}/readyz`)).ok);
  expect(await t.client.runs.get(next.id)).toEqual(next);
});
