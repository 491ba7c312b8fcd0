import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, describe, expect, jest, test } from '@jest/globals';
import { DEFAULT_SETTINGS, type McpServerSettings } from '#core/settings';
import { log } from '#service/log';
import { Toolbox } from '../toolbox.js';

const realServer = (name: string) => resolve(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
const AWKWARD = resolve('test/fixtures/mcp-server.mjs');
const CONTEXT = {
  tenant: 'default',
  user: 'u',
  agent: 'a',
  space: 'x',
  runId: 'r',
  sessionId: 's',
  idempotencyKey: 'k',
};
const VARIABLES = { SECRET: 'hunter2-hunter2', OPENAI_API_KEY: 'sk-not-for-tools' };

const directory = realpathSync(mkdtempSync(join(tmpdir(), 'baton-mcp-')));
const cleanUps: (() => unknown)[] = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));
afterAll(() => rmSync(directory, { recursive: true }));

/** The server is named `s`. */
async function open(entry: Partial<McpServerSettings>, toolSeconds = 30) {
  const mcpServers = { s: { command: process.execPath, tenants: ['default'], ...entry } };
  const toolbox = await Toolbox.open({ ...DEFAULT_SETTINGS, directory, mcpServers, toolSeconds }, VARIABLES);
  cleanUps.push(() => toolbox.close());
  const tools = (tenant = 'default') => toolbox.toolsFor(tenant, { description: '', mcpServers: '*' });
  const tool = async (name: string) => (await tools()).find(({ alias }) => alias === `mcp__s__${name}`)!;
  const run = async (name: string, args = {}, signal = new AbortController().signal) =>
    (await tool(name)).run(args, { ...CONTEXT, signal });
  return { tools, tool, run };
}

describe('the reference servers', () => {
  test('server-filesystem works in the folder of baton.json, for its tenants only', async () => {
    const { tools, tool, run } = await open({ args: [realServer('filesystem'), '.'] });
    await run('write_file', { path: 'note.txt', content: '雨' });
    expect([
      readFileSync(join(directory, 'note.txt'), 'utf8'),
      await run('read_text_file', { path: 'note.txt' }),
    ]).toEqual(['雨', '雨']);
    expect(await run('read_text_file', { path: 'absent.txt' })).toMatch(/tool_error.*ENOENT/);
    writeFileSync(join(directory, 'huge.txt'), 'x'.repeat(6_000_000));
    expect(await run('read_text_file', { path: 'huge.txt' })).toMatch(/tool_error.*over 10 MiB/);
    expect(await run('read_text_file', { path: 'note.txt' })).toBe('雨');
    expect(await tool('read_text_file')).toMatchObject({ name: 'mcp__s__read_text_file', readOnly: true, lane: 's' });
    expect(await tool('write_file')).toMatchObject({ readOnly: false, repeatable: true });
    expect(await tool('edit_file')).toMatchObject({ readOnly: false, repeatable: false });
    expect((await tool('write_file')).check({ path: 1 })).toMatch(/'content'.*path must be string/);
    expect(await tools('other')).toEqual([]);
  });

  test('server-everything gets only its own environment, and its results become text', async () => {
    const { run } = await open({ args: [realServer('everything')], env: { TOKEN: 'is ${SECRET}' } });
    const safeDefault = /^(HOME|LOGNAME|PATH|SHELL|TERM|USER|__CF_\w+)$/;
    const others = Object.entries(JSON.parse(await run('get-env'))).filter(([name]) => !safeDefault.test(name));
    expect(others).toEqual([['TOKEN', 'is hunter2-hunter2']]);
    expect(await run('get-tiny-image')).toMatch(/\[image: image\/png, \d+ bytes, not shown\]/);
    expect(await run('get-resource-links', { count: 1 })).toMatch(/\[link to .*demo:/);
    expect(await run('get-resource-reference', { resourceType: 'Text', resourceId: 1 })).toMatch(
      /\[resource demo:.*\]\nResource 1/,
    );
    expect(await run('get-resource-reference', { resourceType: 'Blob', resourceId: 1 })).toMatch(
      /\[resource demo:.*bytes, not shown\]/,
    );
  });

  test('over HTTP, calls go on after a restart, and one that a death cuts off ends', async () => {
    const probe = createServer().listen(0, '127.0.0.1');
    await once(probe, 'listening');
    const { port } = probe.address() as AddressInfo;
    await once(probe.close(), 'close');
    let server: ChildProcess;
    const start = () => {
      server = spawn(process.execPath, [realServer('everything'), 'streamableHttp'], { env: { PORT: String(port) } });
      return new Promise((ready) => server.stderr?.on('data', (data) => /listening/.test(data) && ready(true)));
    };
    const kill = () => Promise.all([once(server, 'exit'), server.kill('SIGKILL')]);
    cleanUps.push(() => server.kill('SIGKILL'));

    await start();
    const { run } = await open({ url: `http://127.0.0.1:${port}/mcp` });
    expect(await run('echo', { message: 'one' })).toBe('Echo: one');
    await kill();
    await start();
    expect(await run('echo', { message: 'two' })).toBe('Echo: two');
    const cutOff = run('trigger-long-running-operation', { duration: 100, steps: 1 });
    await run('echo', { message: 'the long call is under way' });
    await kill();
    expect(await cutOff).toMatch(/tool_error.*went away/);
    await start();
    expect(await run('echo', { message: 'three' })).toBe('Echo: three');
  });
});

describe('an awkward server', () => {
  test('has all its pages listed, under names that providers accept', async () => {
    const { tools, tool, run } = await open({ args: [AWKWARD], env: { TOKEN: '${SECRET}' } });
    const names = (await tools()).map(({ name }) => name);
    expect(names).toEqual(Array(12).fill(expect.stringMatching(/^mcp__s__[\w-]{1,56}$/)));
    expect(names).toEqual([...new Set(names)].sort());
    expect(
      await Promise.all(['files.read', 'files_read', 'long'.repeat(20), 'structured'].map((name) => run(name))),
    ).toEqual(['dotted', 'plain', 'long', '{"total":3}']);
    expect((await tool('unresolvable')).check({ a: 1 })).toBeUndefined();
    expect(JSON.parse(await run('context'))).toMatchObject(CONTEXT);
    expect(JSON.parse(await run('fail')).error).toEqual({ code: 'tool_error', message: 'no access with [secret]' });
  });

  test('is told of a cancel and of a timeout', async () => {
    const { run } = await open({ args: [AWKWARD] }, 1.5);
    const controller = new AbortController();
    const calls = [run('hang', { entry: 'a' }, controller.signal), run('hang', { entry: 'b' })];
    await run('journal');
    controller.abort();
    expect(await Promise.all(calls)).toEqual([
      expect.stringContaining('interrupted'),
      expect.stringContaining('tool_timeout'),
    ]);
    expect(JSON.parse(await run('journal'))).toEqual(['started a', 'started b', 'cancelled a', 'cancelled b']);
  });

  test('is started again after it died, and keeps its tools meanwhile', async () => {
    const { tools, run } = await open({ args: [AWKWARD] });
    const before = await tools();
    expect(await run('die')).toMatch(/tool_error.*went away/);
    expect(await tools()).toBe(before);
    const [first, second] = await Promise.all([run('context'), run('context')]);
    expect([JSON.parse(first).pid, second]).toEqual([expect.any(Number), first]);
  });

  test('that does not start is left out with a warning, and tried again later', async () => {
    const warn = jest.spyOn(log, 'warn').mockImplementation(() => {});
    const blocker = join(directory, 'blocker');
    writeFileSync(blocker, '');
    const { tools } = await open({ args: [AWKWARD], env: { REFUSE_WHILE: blocker, TOKEN: '${SECRET}' } });
    expect([await tools(), await tools()]).toEqual([[], []]);
    expect(warn.mock.calls).toEqual([
      [{ server: 's', reason: expect.stringContaining('not today, [secret]') }, expect.any(String)],
    ]);
    rmSync(blocker);
    while ((await tools()).length === 0) await sleep(100);
  });

  test.each([
    [{ command: './no-such-program' }, /ENOENT/],
    [{ env: { TOKEN: '${ABSENT}' } }, /ABSENT is not set/],
  ])('with the entry %j is left out, and the warning says why', async (entry, reason) => {
    const warn = jest.spyOn(log, 'warn').mockImplementation(() => {});
    expect(await (await open(entry)).tools()).toEqual([]);
    expect(warn.mock.lastCall?.[0]).toEqual({ server: 's', reason: expect.stringMatching(reason) });
  });
});
