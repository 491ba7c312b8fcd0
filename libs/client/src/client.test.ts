import { inspect } from 'node:util';
import { describe, expect, test } from '@jest/globals';
import { drop, fakeGateways, json, silence } from '../../../test/support/fake-gateway.js';
import { BatonClient, BatonError } from './index.js';

const gateway = fakeGateways();
const start = { agent: 'assistant', input: 'Hello' };

describe('retries', () => {
  test('a start is repeated with one idempotency key, whatever went wrong, and the next start has another', async () => {
    const proxyError = (response) => response.writeHead(502).end('<h1>Bad gateway</h1>');
    const cutReply = (response) => response.writeHead(202).write('{"id":', () => response.destroy());
    const { client, seen } = await gateway([
      drop,
      json({ code: 'unavailable' }, 503),
      proxyError,
      cutReply,
      json({ id: 'a' }, 202),
      json({ id: 'b' }, 202),
    ]);
    expect(await client.runs.start(start)).toEqual({ id: 'a' });
    await client.runs.start(start);

    const keys = seen.map(({ headers }) => headers['idempotency-key']);
    expect(keys[0]).toMatch(/.{16}/);
    expect(new Set(keys.slice(0, 5)).size).toBe(1);
    expect(keys[5]).not.toBe(keys[0]);
    expect(seen.map(({ body }) => JSON.parse(body))).toEqual(Array(6).fill(start));
  });

  test("a silent gateway is tried again, with the caller's own key", async () => {
    const { client, seen } = await gateway([silence, json({ id: 'a' }, 202)], { timeoutSeconds: 1 });
    await client.runs.start(start, { idempotencyKey: 'order-7' });
    expect(seen.map(({ headers }) => headers['idempotency-key'])).toEqual(['order-7', 'order-7']);
  });

  test('what is not safe to repeat is sent once', async () => {
    const { client, seen } = await gateway([drop]);
    await expect(client.keys.create({ user: 'u' })).rejects.toMatchObject({ code: 'unreachable', status: 0 });
    expect(seen).toHaveLength(1);
  });

  test('a refusal is not repeated, and keeps its code, status and further members', async () => {
    const { client } = await gateway([json({ code: 'permission_denied', detail: 'No.', errors: [1] }, 403)]);
    const error = await client.runs.start(start).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(BatonError);
    expect(error).toMatchObject({ code: 'permission_denied', status: 403, message: 'No.', extra: { errors: [1] } });
  });

  test('they end after retrySeconds, with the last error', async () => {
    let attempts = 0;
    const fetch = async () => Response.json({ code: 'unavailable', detail: `Try ${++attempts}` }, { status: 503 });
    const { client } = await gateway([], { retrySeconds: 0.3, fetch });
    const error = await client.me().catch((thrown) => thrown);
    expect(attempts).toBeGreaterThan(1);
    expect(error.message).toBe(`Try ${attempts}`);
  });

  test("an abort ends a call with the signal's reason", async () => {
    const controller = new AbortController();
    const { client } = await gateway([() => controller.abort('enough')]);
    await expect(client.run(start, { signal: controller.signal })).rejects.toBe('enough');
  });
});

test('run waits through as many polls as it takes, and stops at a request', async () => {
  const { client, seen } = await gateway(['running', 'running', 'waiting'].map((status) => json({ id: 'r', status })));
  expect((await client.run(start)).status).toBe('waiting');
  expect(seen.map(({ line }) => line)).toEqual(['POST /v1/runs?wait=25', ...Array(2).fill('GET /v1/runs/r?wait=25')]);
});

test('a listing follows cursors, through empty pages, and fetches no more than is read', async () => {
  const pages = [
    { items: [1], next: 'a' },
    { items: [], next: 'b' },
    { items: [2, 3], next: 'c' },
  ];
  const { client, seen } = await gateway(pages.map((page) => json(page)));
  expect(await client.runs.list({ status: 'failed', user: undefined }).all(2)).toEqual([1, 2]);
  expect(seen.at(-1).line).toBe('GET /v1/runs?status=failed&cursor=b');
});

test('a name stays one segment of the path', async () => {
  const { client, seen } = await gateway([json({})]);
  await client.agents.get('a/b?c#d é');
  expect(seen[0].line).toBe('GET /v1/agents/a%2Fb%3Fc%23d%20%C3%A9');
  for (const name of ['', '.', '..']) await expect(client.agents.delete(name)).rejects.toThrow('not a name');
});

test('a service acts for a user of any script', async () => {
  const { client, seen } = await gateway([json({})]);
  await client.actingFor('顧客', ['a', 'b']).me();
  expect(Buffer.from(String(seen[0].headers['baton-user']), 'latin1').toString()).toBe('顧客');
  expect(seen[0].headers).toMatchObject({ 'baton-roles': 'a,b', authorization: 'Bearer the-secret-key' });
});

test('the key shows neither in a logged client nor in an error', async () => {
  const { client, url } = await gateway([]);
  expect(inspect(client, { depth: 9, showHidden: true })).not.toContain('secret');
  expect(() => new BatonClient({ url, key: 'secret\nkey' })).toThrow(/^The key is empty, or holds a character/);
  expect(() => new BatonClient({ url: 'localhost:7400', key: 'k' })).toThrow('must look like');
});
