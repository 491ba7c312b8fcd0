import { afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { CallToolResult, Progress } from '@modelcontextprotocol/sdk/types.js';
import { call, httpError } from '#models/stand-in';
import { node } from './support/flow-simulation.js';
import { freePort } from './support/processes.js';
import { gate, Journal, never } from './support/signals.js';
import { useStack } from './support/use-stack.js';

const stack = useStack({ settings: { corsOrigins: ['https://app.example'] } });
const clients: Client[] = [];
const complaints: Error[] = [];

afterEach(async () => {
  const heard = complaints.splice(0);
  for (const client of clients.splice(0)) await disconnect(client);
  expect(heard).toEqual([]);
});

function disconnect(client: Client) {
  client.onerror = undefined;
  return client.close();
}

async function connect(key: string, options: ConstructorParameters<typeof StreamableHTTPClientTransport>[1] = {}) {
  const client = new Client({ name: 'test', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${stack.url}/mcp`), { requestInit, ...options }));
  client.onerror = (error) => complaints.push(error);
  clients.push(client);
  return client;
}

const go = (name: string, input = 'go') => ({ name, arguments: { input } });
const textOf = (result: unknown) => ((result as CallToolResult).content[0] as { text: string }).text;
const echo = { reply: ({ prompt }: { prompt: string }) => prompt };
const wrap = { agents: { echo }, nodes: { only: node('<$task>', '$return') } };

describe('the tools', () => {
  test('are what is published, under names that any model can call', async () => {
    const t = await stack.tenant({
      agents: { guide: { displayName: 'The guide', useWhen: 'Lost.' }, '2nd opinion': {}, 审批: {}, 报销: {} },
      flows: { guide: wrap },
    });
    await t.define({ agents: { draft: {} } }, { publish: false });
    const client = await connect(t.key);
    const { tools } = await client.listTools();
    expect(tools[1]).toMatchObject({ name: 'guide', title: 'The guide', description: 'Is guide. Use when: Lost.' });
    for (const { name } of tools) expect(name).toMatch(/^[A-Za-z_][\w-]{0,63}$/);
    const results = await Promise.all(tools.map(({ name }) => client.callTool(go(name))));
    expect(results.map(textOf)).toEqual(['2nd opinion did go', 'guide did go', '审批 did go', '报销 did go', '<go>']);
    const { id, usage } = await t.client.runs.get(results[0]!._meta!['baton/run'] as string);
    expect(results[0]!._meta).toEqual({ 'baton/run': id, 'baton/usage': usage });
    await expect(client.callTool(go('draft'))).rejects.toMatchObject({ code: -32602 });
  });

  test("follow the caller's permissions from one call to the next", async () => {
    await expect(connect('wrong')).rejects.toMatchObject({ code: 401 });
    const t = await stack.tenant({
      agents: { payer: { tools: ['pay'], reply: ({ turn }) => (turn ? 'Paid.' : call('pay')) } },
    });
    const client = await connect(await t.keyFor('bob'));
    expect(textOf(await client.callTool(go('payer')))).toBe('Paid.');
    expect(t.toolCalls.items).toMatchObject([{ tenant: t.id, user: 'bob' }]);
    await t.client.request('PUT', '/v1/agents/payer/permissions', { body: { use: ['role:staff'] } });
    expect((await client.listTools()).tools).toEqual([]);
    await expect(client.callTool(go('payer'))).rejects.toMatchObject({ code: -32602 });
    expect(t.seen('payer').count).toBe(2);
  });

  test("take a flow's params, and give errors that a model can read", async () => {
    const params = { depth: { type: 'int', default: 2, min: 1, max: 5 }, tone: { type: 'string' } } as const;
    const t = await stack.tenant({
      agents: { broken: { reply: () => httpError(400, 'No such model.') } },
      flows: { f: { ...wrap, params, nodes: { a: node('$params.tone $params.depth', '$return') } } },
    });
    const client = await connect(t.key);
    const properties = { depth: { type: 'integer', default: 2, minimum: 1, maximum: 5 }, tone: { type: 'string' } };
    expect((await client.listTools()).tools[1]?.inputSchema).toMatchObject({
      required: ['input', 'params'],
      properties: { params: { properties, required: ['tone'] } },
    });
    expect(textOf(await client.callTool({ name: 'f', arguments: { input: 'x', params: { tone: 'dry' } } }))).toBe(
      'dry 2',
    );
    for (const [request, error] of [
      [go('f'), /"tone" is required/],
      [{ name: 'f' }, /input: is required/],
      [{ name: 'f', arguments: { input: 'x', tone: 'dry' } }, /tone: is not a known field/],
      [go('broken'), /^model_error: .*No such model/],
    ] as const) {
      const result = await client.callTool(request);
      expect([result.isError, textOf(result)]).toEqual([true, expect.stringMatching(error)]);
    }
  });

  test('can be reached from a page on an allowed origin', async () => {
    const t = await stack.tenant();
    const replies: Response[] = [];
    const requestInit = { headers: { authorization: `Bearer ${t.key}`, origin: 'https://app.example' } };
    await connect(t.key, { requestInit, fetch: async (...args) => replies[replies.push(await fetch(...args)) - 1]! });
    expect(Object.fromEntries(replies[0]!.headers)).toMatchObject({
      'access-control-allow-origin': 'https://app.example',
      'access-control-expose-headers': expect.stringContaining('mcp-session-id'),
    });
  });
});

test('progress tells of each piece of work, and goes on while a run is quiet', async () => {
  const release = gate<string>();
  const t = await stack.tenant({
    agents: {
      helper: { reply: () => release },
      boss: {
        targets: ['helper'],
        reply: ({ turn }) => (turn ? 'Done.' : call('delegate', { agent: 'helper', prompt: 'x' })),
      },
    },
  });
  const progress = new Journal<Progress>();
  const result = (await connect(t.key)).callTool(go('boss'), undefined, { onprogress: (each) => progress.add(each) });
  await progress.nth(4);
  expect(progress.items).toEqual([
    { progress: 1, message: expect.stringMatching(/^boss: started as run r/) },
    { progress: 2, message: 'boss calls delegate' },
    { progress: 3, message: 'helper: started' },
    { progress: 4, message: 'Still working' },
  ]);
  release.open('Helped.');
  expect(textOf(await result)).toBe('Done.');
});

describe('a cancel', () => {
  let otherGateway: string;
  beforeAll(async () => {
    const port = String(await freePort());
    await stack.serve('gateway', { BATON_PORT: port });
    otherGateway = `http://127.0.0.1:${port}/mcp`;
  });
  const isCancel = (init?: RequestInit) => String(init?.body).includes('notifications/cancelled');

  test("stops its run from any gateway, and not another client's call with the same id", async () => {
    const release = gate<string>();
    const t = await stack.tenant({ agents: { slow: { reply: () => never }, other: { reply: () => release } } });
    const client = await connect(t.key, { fetch: (url, init) => fetch(isCancel(init) ? otherGateway : url, init) });
    const bystander = (await connect(t.key)).callTool(go('other'));
    const controller = new AbortController();
    const cancelled = client.callTool(go('slow'), undefined, { signal: controller.signal });
    const [request] = await Promise.all([t.seen('slow').nth(1), t.seen('other').nth(1)]);
    controller.abort();
    await expect(cancelled).rejects.toThrow();
    await request.aborted;
    release.open('Undisturbed.');
    expect(textOf(await bystander)).toBe('Undisturbed.');
    expect(textOf(await client.callTool(go('other')))).toBe('Undisturbed.');
  });

  test('counts even if it overtakes its call', async () => {
    const t = await stack.tenant({ agents: { slow: { reply: () => never } } });
    const [cancelTaken, callEnded] = [gate(), gate<string>()];
    const client = await connect(t.key, {
      async fetch(url, init) {
        if (isCancel(init)) return fetch(otherGateway, init).finally(cancelTaken.open);
        if (!String(init?.body).includes('tools/call')) return fetch(url, init);
        const reply = await cancelTaken.then(() => fetch(url, init));
        void reply.clone().text().then(callEnded.open);
        return reply;
      },
    });
    await expect(client.callTool(go('slow'), undefined, { timeout: 1 })).rejects.toThrow(/timed out/);
    expect(await callEnded).toBe('');
    expect(await t.client.runs.list().all()).toMatchObject([{ status: 'cancelled' }]);
  });

  test('is what a client that hangs up means', async () => {
    const t = await stack.tenant({ agents: { slow: { reply: () => never } } });
    const client = await connect(t.key);
    const cutOff = client.callTool(go('slow')).catch(() => {});
    const request = await t.seen('slow').nth(1);
    await disconnect(client);
    await Promise.all([cutOff, request.aborted]);
  });
});
