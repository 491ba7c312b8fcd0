import { readdirSync } from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { BatonClient } from '#client/index';
import { startStandIn } from '#models/stand-in';
import { findRedisServer } from '../apps/cli/src/redis/find-redis.js';
import { Desk, ROOT } from './support/desk.js';

let desk: Desk;
beforeEach(() => void (desk = new Desk()));
afterEach(() => desk.clear());

const filesOfExample = () => readdirSync(path.join(ROOT, 'examples/late-shipment'), { recursive: true });

test('the example uses every kind of hand-off, and the demo stays up for more', async () => {
  const before = filesOfExample();
  const demo = desk.start(['demo'], { REDIS_URL: `redis+unix://${desk.path('not-to-be-used')}` });
  await demo.says(/scripted stand-in/);
  const [, url, key] = await demo.says(/Console: (\S+)\/#key=(\w+)\n/);
  expect(demo.stdout).toContain('- Harbour Hotel: a loan unit tomorrow and a credit of €580\n');
  expect(demo.stdout).toContain('- Campus Canteen: a credit of €290\n');
  expect(demo.stdout).toContain('Dear Harbour Hotel, we are sorry that your order will be 9 days late.');

  const client = new BatonClient({ url, key });
  const [run] = await client.runs.list().all();
  const pieces = await client.runs.tree(run.id);
  const all = (field: string) => pieces.flatMap((piece) => piece[field] ?? []);
  expect(new Set(all('status'))).toEqual(new Set(['completed']));
  expect(all('kind')).toEqual(expect.arrayContaining(['delegate', 'subtask', 'ask', 'flow']));
  expect(all('delivery')).toEqual(expect.arrayContaining(['immediate', 'queue']));
  expect(all('node')).toEqual(['plan', 'write', 'write', 'write', 'edit', 'review', 'edit', 'review']);

  const next = await desk.baton(['run', 'operations', 'Shipment SH-2057 is late too.']);
  expect(next.stdout).toContain('- Market Hall Kitchen: a loan unit tomorrow and a credit of €136\n');
  expect((await desk.baton(['run', 'operations', 'And SH-1?'])).stdout).toContain('There is no shipment SH-1');
  expect((await desk.baton(['run', 'customer-care', 'Hello?'])).stdout).toContain('I am a scripted stand-in');
  expect((await demo.stop()).status).toBe(0);
  expect(filesOfExample()).toEqual(before);
});

test('--live never falls back to the stand-in', async () => {
  expect(await desk.baton(['demo', '--live'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('BATON_MODEL'),
  });

  const model = await startStandIn((request) => `An answer from ${request.model}.`);
  const live = await desk.baton(['demo', '--live', '--exit'], { BATON_MODEL: 'mine', OPENAI_BASE_URL: model.url });
  await model.close();
  expect(live).toMatchObject({ status: 0, stdout: 'An answer from mine.\n' });
});

test('without Redis it gets one from a package manager, once, or says what to install', async () => {
  const bare = { PATH: desk.path('bin'), REDIS_SERVER: '', XDG_CACHE_HOME: desk.path('cache') };
  const refused = await desk.baton(['demo', '--exit'], bare);
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringMatching(/Install Redis 7 or Valkey.*\n$/) });

  const { command, env } = await findRedisServer();
  desk.write({
    'bin/brew': `#!/bin/sh\necho '${desk.path('keg')}'`,
    'keg/bin/redis-server': `#!/bin/sh\nLD_LIBRARY_PATH='${env.LD_LIBRARY_PATH ?? ''}' exec '${command}' "$@"`,
  });
  const [first, second] = [await desk.baton(['demo', '--exit'], bare), await desk.baton(['demo', '--exit'], bare)];
  expect(first).toMatchObject({ status: 0, stderr: expect.stringContaining('Getting one with `brew install redis`') });
  expect(second).toMatchObject({ status: 0, stdout: first.stdout, stderr: expect.not.stringContaining('Getting one') });
});
