import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { Desk, ROOT } from './support/desk.js';

let desk: Desk;
beforeEach(() => void (desk = new Desk()));
afterEach(() => desk.clear());

test('the help and the manual list the same commands', async () => {
  const { status, stdout } = await desk.baton(['--help']);
  const commands = [...stdout.matchAll(/^ {2}([a-z]+) /gm)].map(([, name]) => name).filter((name) => name !== 'help');
  const manual = readFileSync(path.join(ROOT, 'docs/cli.md'), 'utf8');
  expect(status).toBe(0);
  expect(commands.sort()).toEqual([...manual.matchAll(/^\| `baton (\w+)/gm)].map(([, name]) => name).sort());
});

test('init writes a workspace that passes check, and never overwrites a file', async () => {
  expect((await desk.baton(['init', 'new one'])).stdout).toContain("cd 'new one'");
  expect(await desk.baton(['check', 'new one'])).toEqual({
    status: 0,
    stdout: '2 definitions, 0 errors, 0 warnings.\n',
    stderr: '',
  });

  desk.write({ 'mine/baton.json': '{}' });
  expect(await desk.baton(['init', 'mine'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('baton.json'),
  });
  expect(readdirSync(desk.path('mine'))).toEqual(['baton.json']);
});

test.each([
  [['runs'], {}, /No `baton dev` is running. Start one, or set BATON_URL/],
  [['runs'], { BATON_URL: 'gateway:7400', BATON_KEY: 'k' }, /must look like http/],
  [['runs'], { BATON_URL: 'http://gateway.invalid' }, /Set BATON_KEY/],
  [['runs', '--idle-for', 'long'], {}, /Write a time like/],
  [['run'], {}, /baton run NAME INPUT/],
  [['chek'], {}, /Did you mean check/],
])('%j with %j says what to do, without a stack trace', async (args, variables, advice) => {
  const { status, stdout, stderr } = await desk.baton(args, variables);
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(stderr).toMatch(advice);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test('commands that need no server load none of its libraries', async () => {
  for (const args of [['--help'], ['init'], ['check']]) {
    const { status, stderr } = await desk.baton(args, { NODE_DEBUG: 'esm' });
    expect(status).toBe(0);
    expect(stderr).toContain('node_modules/commander');
    expect(stderr.match(/node_modules\/(@nestjs|ioredis|bullmq|openai|fastify|pino|yaml)/)?.[0]).toBeUndefined();
  }
});
