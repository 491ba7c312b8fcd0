import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { call } from '#models/stand-in';
import { operationsOf, send } from './support/http.js';
import { OPERATOR_KEY } from './support/stack.js';
import { useStack } from './support/use-stack.js';

const ORIGIN = 'https://app.example.com';
const stack = useStack({ settings: { corsOrigins: ['https://App.example.com:443/'] } });

describe('the API description', () => {
  const ajv = new Ajv2020({ strict: false, validateFormats: false });
  let document;
  let operations: Record<string, any>;

  beforeAll(async () => {
    document = (await send(stack.url, 'GET /openapi.json')).json;
    operations = operationsOf(document);
  });

  function faultsOf(schema, value) {
    const validate = ajv.compile({ ...schema, components: document.components });
    return validate(value) ? [] : validate.errors;
  }

  test('is valid OpenAPI, with names that a generator can use', async () => {
    // In a process of its own, since Jest cannot load this package before Node 24.
    const validate = "require('@apidevtools/swagger-parser').validate(JSON.parse(fs.readFileSync(0)))";
    const validation = promisify(execFile)(process.execPath, ['-e', validate]);
    validation.child.stdin!.end(JSON.stringify(document));
    await validation;
    const ids = Object.values(operations).map(({ operationId }) => operationId);
    expect(new Set(ids).size).toBe(ids.length);
    expect([...ids, ...Object.keys(document.components.schemas)].filter((name) => !/^[A-Za-z]+$/.test(name))).toEqual(
      [],
    );
  });

  test('says of every route what it does, and what it gives', () => {
    const isVague = ({ summary, responses }) =>
      !summary ||
      Object.entries<any>(responses).some(
        ([status, { content, $ref }]) => !content && !$ref && !/204|3\d\d|202/.test(status),
      );
    expect(Object.keys(operations).filter((route) => isVague(operations[route]))).toEqual([]);
  });

  test('fits what the gateway takes and gives', async () => {
    const t = await stack.tenant({
      agents: {
        it: { tools: ['AskUser'], reply: ({ turn }) => (turn ? 'done' : call('AskUser', { question: 'Well?' })) },
      },
      teams: { it: { lead: 'it' } },
      flows: { it: { nodes: { only: { agent: 'it', input: '$task', onComplete: '$return' } } } },
      skills: { it: { description: 'x', body: 'y' } },
    });
    const ids: Record<string, string> = { name: 'it', key: 'note', number: '1', tenants: t.id };
    const check = async (route: string, body?: object, query = '') => {
      const { requestBody, responses, description } = operations[route];
      const filled = route.replace(/{(\w+)}/g, (_, name) => ids[name === 'id' ? route.split('/')[2]! : name]!);
      const key = /operator/.test(description) ? OPERATOR_KEY : t.key;
      const { status, json, headers } = await send(stack.url, filled + query, { key, body });
      const described = document.components.responses[responses[status]?.$ref?.split('/').at(-1)] ?? responses[status];
      const schema = described?.content?.[headers.get('content-type')?.split(';')[0] ?? '']?.schema;
      expect([route, status, status in responses]).toEqual([route, status, true]);
      if (json) expect([route, faultsOf(schema, json)]).toEqual([route, []]);
      if (body)
        expect([route, faultsOf(requestBody.content['application/json'].schema, body).length > 0]).toEqual([
          route,
          status === 400,
        ]);
      return { status, json };
    };

    const { json: run } = await check('POST /v1/runs', { to: 'it', input: 'go', budget: { turns: 5 } }, '?wait=20');
    Object.assign(ids, { runs: run.id, sessions: run.session, requestId: run.requests[0].id });
    await check('POST /v1/runs', { input: 5 });
    await check('POST /v1/keys', { user: 'bob', roles: ['editor'], expiresIn: 60 });
    await check('PUT /v1/tenants/{id}', { tokensPerDay: null, maxBudget: { turns: 9 } });
    await check('PUT /v1/teams/{name}/memory/{key}', { value: 'text' });
    await check('PUT /v1/skills/{name}', { description: 'x', body: 'z' });
    for (const route of Object.keys(operations).filter((route) => /^GET \/v1\/(?!.*events$)/.test(route))) {
      expect([route, (await check(route)).status]).toEqual([route, 200]);
    }
    await check('POST /v1/runs/{id}/requests/{requestId}', { answer: 'yes' });
    const { schema } = operations['GET /v1/runs/{id}/events'].responses[200].content['text/event-stream'];
    const validate = ajv.compile({ ...schema, components: document.components });
    expect((await t.events(run)).filter((event) => !validate(event))).toEqual([]);
  });
});

test('/docs needs no key, and may load only what the gateway serves', async () => {
  const page = await send(stack.url, 'GET /docs');
  expect(page.headers.get('content-security-policy')).toMatch(/^default-src 'self';/);
  const files = [...page.text.matchAll(/(?:src|href)="(?!data:)([^"]+)"/g)].map(([, file]) => file);
  expect(files).toHaveLength(2);
  for (const file of files) expect((await send(stack.url, `GET /${file}`)).status).toBe(200);
  expect((await send(stack.url, 'GET /docs/types.json')).status).toBe(404);
});

describe('CORS', () => {
  const allowed = ({ headers }) => headers.get('access-control-allow-origin');

  test('lets a listed origin ask first without a key, and no other', async () => {
    const preflight = (origin) =>
      send(stack.url, 'OPTIONS /v1/agents/a', {
        headers: {
          origin,
          'access-control-request-method': 'PUT',
          'access-control-request-headers': 'authorization,if-match',
        },
      });
    const reply = await preflight(ORIGIN);
    expect([reply.status, allowed(reply)]).toEqual([204, ORIGIN]);
    expect(reply.headers.get('access-control-allow-methods')).toContain('PUT');
    expect(reply.headers.get('access-control-allow-headers')).toContain('if-match');
    expect(reply.headers.get('access-control-allow-credentials')).toBeNull();
    for (const origin of [`${ORIGIN}.example.org`, 'null']) expect(allowed(await preflight(origin))).toBeNull();
  });

  test('covers replies, problems and event streams', async () => {
    const t = await stack.tenant({ agents: { a: {} } });
    const { id } = await t.run({ agent: 'a', input: 'go' });
    const headers = { origin: ORIGIN };
    for (const path of ['/v1/me', '/v1/nothing', `/v1/runs/${id}/events`]) {
      for (const key of [t.key, undefined])
        expect(allowed(await send(stack.url, `GET ${path}`, { key, headers }))).toBe(ORIGIN);
    }
  });
});
