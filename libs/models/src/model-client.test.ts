import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { setImmediate as nextTick, setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, test } from '@jest/globals';
import type { ChatMessage } from '#core/chat';
import { DEFAULT_SETTINGS, type ModelSettings } from '#core/settings';
import { ModelClient, type ModelRequest } from './model-client.js';
import { chunk, httpError, rawChunks, type Script, type ScriptedRequest, startStandIn } from './stand-in.js';

const cleanUps: (() => unknown)[] = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

const ASKING: ChatMessage = { role: 'user', content: 'Hello' };
const KEY = 'sk-default-0123456789';

/** The model `m` has this entry, in which a `baseUrl` of `own` stands for the server. */
async function setUp(script: Script, entry: ModelSettings = {}, variables: NodeJS.ProcessEnv = {}) {
  const seen: ScriptedRequest[] = [];
  const server = await startStandIn((request) => (seen.push(request), script(request)));
  const models = { m: { ...entry, baseUrl: entry.baseUrl?.replace('own', server.url) } };
  const client = new ModelClient(
    { ...DEFAULT_SETTINGS, directory: '.', models },
    { OPENAI_BASE_URL: server.url, ...variables },
  );
  cleanUps.push(() => client.close(), server.close);
  const complete = (request: Partial<ModelRequest> = {}) =>
    client.complete({
      model: 'm',
      messages: [ASKING],
      tools: [],
      signal: new AbortController().signal,
      onText() {},
      ...request,
    });
  return { complete, seen, server };
}

const afterCall = (call: object, more = {}): ChatMessage[] => [
  ASKING,
  {
    role: 'assistant',
    content: null,
    ...more,
    tool_calls: [{ id: 'a', type: 'function', function: { name: 'f', arguments: '{}' }, ...call }],
  },
  { role: 'tool', tool_call_id: 'a', content: 'ok' },
];

describe('the request', () => {
  test("carries the entry's name, fields, headers and query", async () => {
    const entry = {
      model: 'real-name',
      baseUrl: 'own/chat/completions?a=1',
      query: { 'api-version': '${VERSION}' },
      headers: { 'api-key': '${AZURE}' },
      body: { temperature: 0, stream_options: null, tool_choice: 'auto', model: 'other' },
    };
    const { complete, seen } = await setUp(() => 'Hi', entry, { VERSION: 'v 2', AZURE: '$&key' });
    await complete();
    expect(seen[0]?.body).toEqual({ model: 'real-name', stream: true, temperature: 0, messages: [ASKING] });
    expect(seen[0]).toMatchObject({
      url: '/v1/chat/completions?a=1&api-version=v%202',
      headers: { 'api-key': '$&key' },
    });
  });

  test.each(['unlisted', '__proto__'])('for the name %s goes to the default endpoint as it is', async (model) => {
    const { complete, seen } = await setUp(() => 'Hi', {}, { OPENAI_API_KEY: `${KEY}\n`, OPENAI_ORG_ID: 'org' });
    await complete({ model });
    expect(seen[0]).toMatchObject({ model, headers: { authorization: `Bearer ${KEY}`, 'openai-organization': 'org' } });
  });

  test.each([
    [undefined, undefined],
    ['OWN_KEY', 'Bearer mine'],
  ])('to another provider has nothing of the default one (apiKeyEnv %s)', async (apiKeyEnv, authorization) => {
    const ambient = {
      OPENAI_API_KEY: 'LEAK',
      OPENAI_ADMIN_KEY: 'LEAK',
      OPENAI_ORG_ID: 'LEAK',
      OPENAI_PROJECT_ID: 'LEAK',
      OPENAI_CUSTOM_HEADERS: 'X-Gateway: LEAK\nAuthorization: LEAK',
    };
    const before = process.env;
    process.env = { ...before, ...ambient };
    cleanUps.push(() => (process.env = before));
    const { complete, seen } = await setUp(() => 'Hi', { baseUrl: 'own', apiKeyEnv }, { ...ambient, OWN_KEY: 'mine' });
    await complete();
    expect(seen[0]?.headers.authorization).toBe(authorization);
    expect(JSON.stringify(seen[0]?.headers)).not.toContain('LEAK');
  });

  test('repairs what a strict provider would refuse, and leaves the transcript alone', async () => {
    const { complete, seen, server } = await setUp(() => 'Hi');
    const messages: ChatMessage[] = [
      ...afterCall({ function: { name: 'no such.tool', arguments: '{"a' } }),
      { role: 'assistant', content: '' },
      { role: 'user', content: 'half \ud83d' },
    ];
    const before = JSON.stringify(messages);
    await complete({ messages });
    expect([server.faults, JSON.stringify(messages)]).toEqual([[], before]);
    expect(seen[0]?.body.messages).toMatchObject([
      {},
      { tool_calls: [{ function: { name: 'no_such_tool', arguments: '{"invalid_json":"{\\"a"}' } }] },
      {},
      { content: '(no answer)' },
      { content: 'half \ufffd' },
    ]);
  });

  test('goes through the proxy, unless it is for this machine', async () => {
    const tunnels: unknown[] = [];
    const proxy = createServer().listen(0, '127.0.0.1');
    await once(proxy, 'listening');
    cleanUps.push(() => proxy.close());
    const HTTP_PROXY = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    const { complete, server } = await setUp(() => 'Hi', { baseUrl: 'http://models.invalid/v1' }, { HTTP_PROXY });
    proxy.on('connect', (request, socket) => {
      tunnels.push(request.url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      const upstream = connect(Number(new URL(server.url).port), '127.0.0.1');
      socket
        .on('error', () => {})
        .pipe(upstream.on('error', () => {}))
        .pipe(socket);
    });
    expect([(await complete()).kind, (await complete({ model: 'local' })).kind]).toEqual(['answer', 'answer']);
    expect(tunnels).toEqual(['models.invalid:80']);
  });
});

describe('a server that', () => {
  const refusing = (field: string) => (body: string) => body.includes(`"${field}"`);
  const missing = (field: string) => (body: string) => !body.includes(`"${field}"`);
  const foreign = afterCall(
    { extra_content: { a: 1 } },
    { reasoning_content: 'Hm', reasoning: 'Hm', reasoning_details: [{}] },
  );

  test.each([
    ['Unrecognized request argument supplied: stream_options', refusing('stream_options'), foreign],
    ["property 'reasoning_content' is unsupported", refusing('reasoning_content'), foreign],
    ["property 'reasoning' is unsupported", refusing('reasoning'), foreign],
    ["property 'reasoning_details' is unsupported", refusing('reasoning_details'), foreign],
    ["property 'extra_content' is unsupported", refusing('extra_content'), foreign],
    [
      'The `reasoning_content` in the thinking mode must be passed back to the API.',
      missing('reasoning_content'),
      afterCall({}),
    ],
    [
      'Function call is missing a thought_signature in functionCall parts.',
      missing('thought_signature'),
      afterCall({}),
    ],
  ])('says "%s" gets what it wants from then on', async (refusal, objects, messages) => {
    const { complete, seen } = await setUp(({ body }) =>
      objects(JSON.stringify(body)) ? httpError(400, refusal) : 'Hi',
    );
    expect([(await complete({ messages })).kind, (await complete({ messages })).kind]).toEqual(['answer', 'answer']);
    expect(seen).toHaveLength(3);
  });

  test.each([
    [500, 'Conversation roles must alternate user/assistant/user/assistant/...'],
    [400, "Unexpected role 'user' after role 'tool'"],
  ])('says %d "%s" gets a turn of the model before each further message', async (status, refusal) => {
    const { complete, seen } = await setUp(({ turn }) => (turn < 3 ? httpError(status, refusal) : 'Hi'));
    expect((await complete({ messages: [...afterCall({}), ASKING, ASKING] })).kind).toBe('answer');
    expect(seen[1]?.body.messages.map(({ role }) => role[0]).join('')).toBe('uatauau');
  });

  test('refuses an empty message gets a word in its place', async () => {
    const refusal = httpError(400, 'messages.0: all messages must have non-empty content');
    const { complete, seen } = await setUp(({ last }) => (last ? 'Hi' : refusal));
    expect((await complete({ messages: [{ role: 'user', content: '' }] })).kind).toBe('answer');
    expect(seen.map(({ last }) => last)).toEqual(['', '(empty)']);
  });

  test('refuses two kinds of valid schema in turn is shown plainer ones', async () => {
    const oneOf = [{ required: ['type'] }, { properties: { id: { type: 'string' } }, required: ['id'] }];
    const parameters = { type: 'object', properties: { type: { type: ['array', 'null'] } }, oneOf };
    const refusals = [
      "schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf'/'enum'/'not' at the top level.",
      "In context=('properties', 'type'), array schema missing items.",
    ].map((message) => httpError(400, message));
    const { complete, seen } = await setUp(() => refusals.shift() ?? 'Hi');
    await complete({ tools: [{ type: 'function', function: { name: 'f', description: '', parameters } }] });
    expect(seen[2]?.body.tools?.[0]?.function.parameters).toEqual({
      type: 'object',
      description: expect.stringContaining(JSON.stringify(oneOf)),
      properties: { id: {}, type: { type: ['array', 'null'], items: {} } },
    });
  });

  test('refuses either way is asked once more, and nothing is learned', async () => {
    const { complete, seen } = await setUp(() => httpError(400, 'Bad stream_options'));
    expect([(await complete()).kind, (await complete()).kind]).toEqual(['refused', 'refused']);
    expect(seen.map(({ body }) => 'stream_options' in body)).toEqual([true, false, true, false]);
  });

  test.each([
    ['before the headers', () => new Promise<never>(() => {})],
    ['in the answer', () => rawChunks([chunk({ content: 'Ra' })], 'hang')],
  ])('falls silent %s is hung up on', async (_, script) => {
    const { complete, seen } = await setUp(script, { idleSeconds: 0.5 });
    expect(await complete()).toEqual({ kind: 'retry', message: expect.stringContaining('silent for 0.5 s') });
    await seen[0]?.aborted;
  });

  test('keeps sending may take longer than the idle time, and split characters anywhere', async () => {
    const bytes = Buffer.from(`data: ${JSON.stringify(chunk({ content: '雨🌧' }, 'stop'))}\n\n`);
    const { complete } = await setUp(
      () => async (response) => {
        for (const byte of bytes) await sleep(8, response.write(Buffer.of(byte)));
        response.end();
      },
      { idleSeconds: 1 },
    );
    expect(await complete()).toMatchObject({ message: { content: '雨🌧' } });
  });

  test('is not there is worth another try', async () => {
    const { complete, server } = await setUp(() => 'Hi');
    await server.close();
    expect(await complete()).toEqual({ kind: 'retry', message: expect.stringContaining('ECONNREFUSED') });
  });

  test('repeats secrets does not get them into the message', async () => {
    const entry = { headers: { 'x-token': 'literal-token' }, query: { sig: '${SIG}' } };
    const echo: Script = ({ headers, url }) => httpError(401, `${headers.authorization} ${headers['x-token']} ${url}`);
    const { complete } = await setUp(echo, entry, { OPENAI_API_KEY: KEY, SIG: 'signed/value' });
    expect(await complete()).toEqual({
      kind: 'refused',
      message: '401 Bearer [secret] [secret] /v1/chat/completions?sig=[secret]',
    });
  });
});

test('text is passed on as it arrives, and an abort hangs up', async () => {
  const { complete, seen } = await setUp(() => rawChunks([chunk({ content: 'Ra' })], 'hang'));
  const controller = new AbortController();
  const outcome = await complete({ signal: controller.signal, onText: (text) => controller.abort(text) });
  expect([outcome.kind, controller.signal.reason]).toEqual(['retry', 'Ra']);
  await seen[0]?.aborted;
});

test('an aborted call is not sent, and the others share a connection', async () => {
  const ports: unknown[] = [];
  const { complete } = await setUp(() => (response) => {
    ports.push(response.socket?.remotePort);
    return rawChunks([chunk({ content: 'Hi' }, 'stop')])(response);
  });
  await complete({ signal: AbortSignal.abort() });
  for (let count = 0; count < 6; count++) await nextTick(await complete());
  expect(ports).toHaveLength(6);
  expect(new Set(ports).size).toBeLessThanOrEqual(2);
});

test.each<[string, ModelSettings, NodeJS.ProcessEnv, RegExp]>([
  ['', {}, {}, /set BATON_MODEL/],
  ['m', { apiKeyEnv: 'ABSENT' }, {}, /ABSENT is not set/],
  ['m', { apiKeyEnv: 'BLANK' }, { BLANK: ' ' }, /BLANK is empty/],
  ['m', { headers: { a: '${ABSENT}' } }, {}, /ABSENT is not set/],
  ['m', {}, { OPENAI_BASE_URL: 'localhost:11434' }, /OPENAI_BASE_URL must be a URL/],
  ['m', {}, { OPENAI_API_KEY: 'sk-first\nsecond' }, /^(?!.*sk-first).*invalid header/s],
  ['m', {}, {}, /401 .*set OPENAI_API_KEY/],
])('a mistake in the set-up is one clear refusal: %j %j %j', async (model, entry, variables, message) => {
  const { complete } = await setUp(() => httpError(401), entry, variables);
  expect(await complete({ model })).toEqual({ kind: 'refused', message: expect.stringMatching(message) });
});
