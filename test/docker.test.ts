import path from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { startStandIn } from '#models/stand-in';
import { call } from '#models/stand-in/replies';
import { folderWith } from './support/folders.js';
import { buildImage, composeServices, execute } from './support/image.js';
import { Child, freePort } from './support/processes.js';
import { EVERY_SERVICE } from './support/stack.js';

const SECRETS = { BATON_ADMIN_KEY: 'the-operator-key-of-the-tests', REDIS_PASSWORD: 'the-redis-password' };
const services = composeServices(SECRETS);

const children: Child[] = [];
afterAll(() => Promise.all(children.map((child) => child.kill())));

test.each(Object.keys(SECRETS))('%s has no default', (name) => {
  expect(() => composeServices({ ...SECRETS, [name]: '' })).toThrow(name);
});

test("only the gateway has a port, on loopback, and only it has the operator's key", () => {
  const having = (has: (service: any) => unknown) => Object.keys(services).filter((name) => has(services[name]));
  expect(Object.keys(services)).toEqual(['redis', ...EVERY_SERVICE]);
  expect(having(({ ports }) => ports)).toEqual(['gateway']);
  expect(services.gateway.ports).toEqual(['127.0.0.1:7400:7400']);
  expect(having((service) => JSON.stringify(service).includes(SECRETS.BATON_ADMIN_KEY))).toEqual(['gateway']);
});

test("the image's steps build it, and Compose's commands serve a run with it", async () => {
  const image = await buildImage(folderWith(), { warm: !process.env.COLD_BUILD });
  expect(image.user).toBe('node');
  const model = await startStandIn(({ tools, turn, last }) => {
    if (!tools.includes('delegate')) return 'No mistakes.';
    return turn === 0 ? call('delegate', { agent: 'proofreader', prompt: 'Check.' }) : JSON.parse(last).output;
  });
  const [redisPort, gatewayPort] = [String(await freePort()), String(await freePort())];

  /** All that differs from a container is the addresses. */
  async function containerOf(name: string) {
    const { environment, volumes } = services[name];
    const env = {
      PATH: `${path.join(image.root, 'usr/local/bin')}${path.delimiter}${process.env.PATH}`,
      ...image.env,
      ...environment,
      REDIS_URL: environment.REDIS_URL.replace('redis:6379', `127.0.0.1:${redisPort}`),
      BATON_HOST: '127.0.0.1',
      BATON_PORT: gatewayPort,
      BATON_OPS_PORT: String(await freePort()),
      BATON_MODEL: 'scripted',
      OPENAI_BASE_URL: model.url,
      OPENAI_API_KEY: '',
    };
    const [source, target] = volumes[0].split(':');
    expect(path.join(image.root, target)).toBe(image.workdir);
    return { env, cwd: path.join(image.root, 'app', source) };
  }

  async function up(name: string, [command, ...args]: string[], ready: RegExp, options: any, probeArgs: string[] = []) {
    const child = new Child(name, command!, args, options);
    children.push(child);
    await child.says(ready);
    const [, probe, ...rest] = services[name].healthcheck.test;
    const check = () => execute(probe, [...probeArgs, ...rest], options);
    await check();
    return { child, check, options };
  }

  try {
    const redis = await up(
      'redis',
      [...services.redis.command, '--bind', '127.0.0.1', '--port', redisPort],
      /Ready to accept connections/,
      { cwd: folderWith(), env: { ...process.env, ...services.redis.environment } },
      ['-p', redisPort],
    );
    const config = await execute('redis-cli', ['-p', redisPort, 'config', 'get', 'appendfsync'], redis.options);
    expect(config.stdout).toBe('appendfsync\nalways\n');
    const running = await Promise.all(
      [...EVERY_SERVICE, 'worker'].map(async (name) =>
        up(name, [...image.entrypoint, ...services[name].command], /"msg":"Ready"/, await containerOf(name)),
      ),
    );

    const gateway = running[0]!;
    await execute('baton', ['apply', '--publish'], gateway.options);
    const { stdout } = await execute('baton', ['run', 'assistant', 'Write a greeting.'], gateway.options);
    expect(String(stdout).trim()).toBe('No mistakes.');
    for (const page of ['/', '/docs', '/openapi.json', '/queues']) {
      const headers = { authorization: `Bearer ${SECRETS.BATON_ADMIN_KEY}` };
      expect([page, (await fetch(`http://127.0.0.1:${gatewayPort}${page}`, { headers })).status]).toEqual([page, 200]);
    }

    await redis.child.kill('SIGTERM');
    await expect(gateway.check()).rejects.toMatchObject({ code: 1 });
    expect(await Promise.all(running.map(({ child }) => child.kill('SIGTERM')))).toEqual(running.map(() => 0));
  } finally {
    await model.close();
  }
}, 400_000);
