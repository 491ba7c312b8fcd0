import fs from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { call, httpError } from '#models/stand-in/replies';
import { type Child, freePort } from './support/processes.js';
import { eventually, gate, never, range } from './support/signals.js';
import { OPERATOR_KEY, type Stack } from './support/stack.js';
import { callThenTell } from './support/tenant.js';
import { useOwnStacks, useStack } from './support/use-stack.js';

const get = (url: string, key?: string) => fetch(url, { headers: key ? { authorization: `Bearer ${key}` } : {} });
const statusOf = async (url: string, key?: string) => (await get(url, key)).status;
const opsUrl = async (child: Child) => `http://127.0.0.1:${JSON.parse(await child.says(/Serving health/)).port}`;

/** Each series by its name and labels. */
async function scrape(url: string): Promise<Record<string, number>> {
  const lines = (await (await get(`${url}/metrics`, OPERATOR_KEY)).text()).matchAll(/^(\w.*) (\S+)$/gm);
  return Object.fromEntries([...lines].map(([, series, value]) => [series, Number(value)]));
}

const untilCounted = (stack: Stack, series: string) =>
  eventually(
    () => scrape(stack.url),
    (metrics) => metrics[series],
  );

describe('metrics', () => {
  const stack = useStack({ settings: { askSeconds: 0.2, models: { named: { model: 'tenant-1/clerk' } } } });

  test('count turns, model and tool calls, tokens and retries', async () => {
    let calls = 0;
    const script = callThenTell(call('lookup'), call('pay'));
    const t = await stack.tenant({
      agents: {
        clerk: { model: 'named', tools: ['*'], reply: (request) => (calls++ ? script(request) : httpError(503)) },
      },
      onTool: ({ name }) => (name === 'pay' ? Promise.reject(new Error('No funds.')) : 'found'),
    });
    const { usage } = await t.run({ agent: 'clerk', input: 'Go.' });
    expect(await scrape(stack.url)).toMatchObject({
      'baton_turn_seconds_count{queue="coordinator"}': 3,
      'baton_model_call_seconds_count{model="named",outcome="answer"}': 2,
      'baton_model_retries_total{model="named"}': 1,
      'baton_tool_call_seconds_count{tool="lookup",outcome="result"}': 1,
      'baton_tool_call_seconds_count{tool="pay",outcome="tool_error"}': 1,
      'baton_tokens_total{model="named",type="input"}': usage.inputTokens,
      'baton_tokens_total{model="named",type="output"}': usage.outputTokens,
      'baton_runs{status="completed"}': 1,
      'baton_queue_workers{queue="flow"}': 1,
      baton_mailbox_oldest_seconds: 0,
      baton_redis_up: 1,
    });
  });

  test('gain no series from what tenants name', async () => {
    const runNew = async (agent: string) =>
      (await stack.tenant({ agents: { [agent]: {} } })).run({ agent, input: 'x' });
    const series = async () => Object.keys(await scrape(stack.url)).filter((name) => name.startsWith('baton_'));
    await runNew('first');
    const before = await series();
    for (const index of range(3)) await runNew(`agent-${index}`);
    expect(await series()).toEqual(before);
    expect(before.join()).not.toMatch(/tenant-|first/);
  });

  test('count asks that drop to the background', async () => {
    const answer = gate<string>();
    const reply = callThenTell(call('Mail', { address: 'slow', message: 'Well?', delivery: 'ask' }));
    const t = await stack.tenant({ teams: { desk: { agents: { lead: { reply }, slow: { reply: () => answer } } } } });
    const run = await t.start({ to: 'desk', input: 'Go.' });
    expect(await untilCounted(stack, 'baton_asks_backgrounded_total')).toHaveProperty(
      'baton_asks_backgrounded_total',
      1,
    );
    answer.open('Yes.');
    await t.wait(run);
  });

  test('give the age of the oldest unread mail, behind any number of older runs', async () => {
    const t = await stack.tenant({ agents: { busy: { reply: () => never } } });
    const runs = await Promise.all(range(210).map(() => t.start({ agent: 'busy', input: 'Go.' })));
    await t.seen('busy').nth(210);
    expect(await scrape(stack.url)).toMatchObject({
      baton_mailbox_oldest_seconds: 0,
      'baton_runs{status="running"}': 210,
    });

    const sentAt = Date.now();
    const queued = await t.start({ session: runs[0]!.session, input: 'Next.', delivery: 'queue' });
    const { baton_mailbox_oldest_seconds: age } = await untilCounted(stack, 'baton_mailbox_oldest_seconds');
    expect(age! * 1000).toBeLessThanOrEqual(Date.now() - sentAt + 1);
    await t.client.runs.cancel(queued.id);
    expect(await scrape(stack.url)).toMatchObject({ baton_mailbox_oldest_seconds: 0 });
  });

  test('count a failed task, and the log names its run and session', async () => {
    const t = await stack.tenant({ agents: { clerk: { reply: () => httpError(400) } } });
    const { id, session } = await t.client.run({ agent: 'clerk', input: 'Go.' });
    const line = JSON.parse(await stack.process('all').says(/A task ended with an error/));
    expect(line).toMatchObject({ level: 'info', run: id, session, tenant: t.id, code: 'model_error' });
    expect(await scrape(stack.url)).toMatchObject({ 'baton_task_failures_total{code="model_error"}': 1 });
  });

  test('are those that the manual lists', async () => {
    const manual = fs.readFileSync(new URL('../docs/monitoring.md', import.meta.url), 'utf8');
    const text = await (await get(`${stack.url}/metrics`, OPERATOR_KEY)).text();
    expect(new Set(text.match(/(?<=^# TYPE )baton_\w+/gm))).toEqual(new Set(manual.match(/(?<=`)baton_\w+(?=`)/g)));
  });

  test("are the operator's alone", async () => {
    const url = `${stack.url}/metrics`;
    expect([await statusOf(url), await statusOf(url, (await stack.tenant()).key)]).toEqual([401, 403]);
    expect((await get(url, OPERATOR_KEY)).headers.get('content-type')).toMatch(/^text\/plain; version=0.0.4/);
  });
});

describe('under faults', () => {
  const start = useOwnStacks();

  test('every service is alive but not ready while Redis is away or frozen', async () => {
    const stack = await start({ topology: 'single', services: ['gateway', 'worker'], env: { BATON_OPS_PORT: '0' } });
    const urls = [stack.url, await opsUrl(stack.process('gateway')), await opsUrl(stack.process('worker'))];
    const statuses = (path: string) => Promise.all(urls.map((url) => statusOf(url + path)));
    expect(await statuses('/readyz')).toEqual([200, 200, 200]);
    expect(await statusOf(`${urls[2]}/v1/runs`)).toBe(404);

    stack.process('redis').freeze();
    expect(await statuses('/readyz')).toEqual([503, 503, 503]);
    await stack.process('redis').kill();
    expect(await statuses('/readyz')).toEqual([503, 503, 503]);
    expect(await statuses('/healthz')).toEqual([200, 200, 200]);
    for (const url of urls.slice(1)) expect(await scrape(url)).toMatchObject({ baton_redis_up: 0 });
    for (const path of ['/v1/queues', '/queues/api/queues']) {
      expect(await statusOf(stack.url + path, OPERATOR_KEY)).toBe(503);
    }

    await stack.startRedis();
    await eventually(
      () => statuses('/readyz'),
      (all) => all.every((status) => status === 200),
    );
  });

  test('a draining process is not ready, and a turn taken from a dead one is counted', async () => {
    const stack = await start({ env: { BATON_LEASE_MS: '600' } });
    let calls = 0;
    const t = await stack.tenant({ agents: { clerk: { reply: () => (calls++ ? 'Done.' : never) } } });
    const run = await t.start({ agent: 'clerk', input: 'Go.' });
    await t.seen('clerk').nth(1);

    const first = stack.process('all');
    first.process.kill('SIGTERM');
    await first.says(/Draining/);
    const refusal = await get(`${stack.url}/readyz`);
    expect([refusal.status, await refusal.json()]).toMatchObject([503, { code: 'draining' }]);
    expect(await statusOf(`${stack.url}/healthz`)).toBe(200);

    await first.kill();
    await stack.serve('all');
    await t.wait(run);
    expect(await scrape(stack.url)).toMatchObject({ 'baton_rescues_total{kind="lease"}': 1 });
  });

  test('a service refuses to start on an ops port that is in use', async () => {
    const stack = await start({ services: ['worker'], env: { BATON_OPS_PORT: String(await freePort()) } });
    const second = stack.launch('worker');
    expect(await second.exited).toBe(1);
    expect(second.lines.items.join()).toMatch(/it is in use.*BATON_OPS_PORT/);
  });
});
