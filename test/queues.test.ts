import { beforeAll, expect, test } from '@jest/globals';
import { call } from '#models/stand-in/replies';
import { useConsole } from './support/browser.js';
import { eventually } from './support/signals.js';
import { OPERATOR_KEY } from './support/stack.js';
import { callThenTell, type TestTenant } from './support/tenant.js';
import { useStack } from './support/use-stack.js';

// No worker, so what is delegated stays in its queue.
const stack = useStack({ services: ['gateway', 'coordinator'] });
const openConsole = useConsole(stack);
let t: TestTenant;
let runId: string;

const send = (path: string, headers: Record<string, string> = {}, method = 'GET') =>
  fetch(stack.url + path, { method, headers, redirect: 'manual' });
const bearer = (key: string) => ({ authorization: `Bearer ${key}` });
const queues = () => stack.operator.queues.list().all();

async function signIn(headers?: Record<string, string>) {
  const reply = await send((await stack.operator.queues.link()).url, headers);
  expect([reply.status, reply.headers.get('location')]).toEqual([303, '/queues']);
  return reply.headers.get('set-cookie')!;
}

beforeAll(async () => {
  const reply = callThenTell(call('delegate', { agent: 'helper', prompt: 'Help.' }));
  t = await stack.tenant({ agents: { helper: {}, boss: { targets: ['helper'], reply } } });
  runId = (await t.start({ agent: 'boss', input: 'Go.' })).id;
  await eventually(queues, ([coordinator, worker]) => coordinator?.active === 0 && worker!.oldestWaitMs > 0);
});

test('the list says what waits, and who serves each queue', async () => {
  expect(await queues()).toMatchObject([
    { name: 'coordinator', waiting: 0, oldestWaitMs: 0, workers: 1 },
    { name: 'worker', waiting: 1, active: 0, workers: 0 },
    { name: 'mail' },
    { name: 'mail-ask' },
    { name: 'flow' },
  ]);
});

test.each([
  ['GET', '/v1/queues'],
  ['POST', '/v1/queues/link'],
  ['GET', '/queues'],
  ['GET', '/queues/api/queues'],
  ['GET', '/queues/static/favicon-32x32.png'],
  ['PUT', '/queues/api/queues/flow/resume'],
])("%s %s is the operator's alone", async (method, path) => {
  const replies = await Promise.all([{}, bearer(t.key), bearer(OPERATOR_KEY)].map((key) => send(path, key, method)));
  expect(replies.map(({ status }) => status)).toEqual([401, 403, 200]);
  expect(await replies[0]!.json()).toMatchObject({ code: 'unauthorized' });
});

test('a link sets a cookie that opens the dashboard and nothing else', async () => {
  const set = await signIn();
  expect(set).toMatch(/; Path=\/queues; .*HttpOnly; SameSite=Lax$/);
  expect(await signIn({ 'x-forwarded-proto': 'https' })).toMatch(/; Secure$/);
  const headers = { cookie: `other=1; ${set.split(';')[0]}` };
  expect((await send('/queues/api/queues', headers)).status).toBe(200);
  expect((await send('/v1/queues', headers)).status).toBe(401);
  expect((await send('/v1/queues/link', headers, 'POST')).status).toBe(401);
});

test('a broken link says where to get another', async () => {
  const { url } = await stack.operator.queues.link();
  for (const path of [url.slice(0, -1), '/queues/enter']) {
    const reply = await send(path);
    expect([reply.status, reply.headers.get('set-cookie')]).toEqual([401, null]);
    expect(await reply.text()).toContain('POST /v1/queues/link');
  }
});

test("only the dashboard's own page may change a queue with the cookie", async () => {
  const cookie = (await signIn()).split(';')[0]!;
  const change = async (headers: object) =>
    (await send('/queues/api/queues/flow/resume', { cookie, ...headers }, 'PUT')).status;
  expect(await change({})).toBe(403);
  expect(await change({ origin: 'http://127.0.0.1:1' })).toBe(403);
  expect(await change({ 'sec-fetch-site': 'same-site' })).toBe(403);
  expect(await change({ origin: stack.url })).toBe(200);
  expect(await change({ 'sec-fetch-site': 'same-origin' })).toBe(200);
});

test('the console opens the dashboard, which names agent and run, takes changes and asks no other host', async () => {
  const tab = await openConsole(OPERATOR_KEY, '/operations/queues');
  const context = tab.page.context();
  const faults: string[] = [];
  context.on('request', (request) => request.url().startsWith(`${stack.url}/`) || faults.push(request.url()));
  context.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  const [page] = await Promise.all([context.waitForEvent('page'), tab.press('Queue dashboard')]);
  await page.getByRole('link', { name: 'mail-ask' }).first().waitFor();
  await page.goto(`${stack.url}/queues/queue/worker?status=waiting`);
  await page.getByText(`helper · ${runId}`).waitFor();
  const pause = () => fetch('api/queues/worker/pause', { method: 'PUT' }).then(({ status }) => status);
  expect(await page.evaluate(pause)).toBe(200);
  expect(faults).toEqual([]);

  // A paused queue still shows its backlog.
  const [, worker] = await queues();
  expect(worker!.waiting).toBe(1);
  expect(worker!.oldestWaitMs).toBeGreaterThan(0);
});
