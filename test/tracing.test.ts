import { randomBytes } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { afterAll, describe, expect, test } from '@jest/globals';
import { call, httpError } from '#models/stand-in/replies';
import { type CollectedSpan, startCollector } from './support/collector.js';
import { eventually } from './support/signals.js';
import { EVERY_SERVICE } from './support/stack.js';
import { callThenTell, type TestTenant } from './support/tenant.js';
import { useOwnStacks, useStack } from './support/use-stack.js';

const SECRET = 'words-that-stay-private';
const REPORTER = fileURLToPath(new URL('fixtures/report-opentelemetry.cjs', import.meta.url));

const collector = await startCollector();
afterAll(() => collector.close());

const spansOf = (runId: string) =>
  collector.spans.items.filter(({ attributes }) => attributes['baton.run.id'] === runId);

/** The names of a span's ancestors, and its own. */
function pathOf({ name, parentSpanId }: CollectedSpan): string {
  const parent = collector.spans.items.find(({ spanId }) => spanId === parentSpanId);
  return parent ? `${pathOf(parent)} > ${name}` : name;
}

const untilTraced = (runId: string, ...paths: string[]) =>
  eventually(
    () => spansOf(runId).map(pathOf),
    (seen) => paths.every((path) => seen.includes(path)),
  );

describe('with a collector', () => {
  const stack = useStack({
    services: EVERY_SERVICE,
    env: {
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
      OTEL_BSP_SCHEDULE_DELAY: '20',
    },
  });

  async function post(t: TestTenant, headers: Record<string, string>): Promise<{ id: string }> {
    const reply = await fetch(`${stack.url}/v1/runs?wait=30`, {
      method: 'POST',
      headers: { authorization: `Bearer ${t.key}`, ...headers },
      body: JSON.stringify({ agent: 'clerk', input: 'Go.' }),
    });
    return reply.json() as Promise<{ id: string }>;
  }

  test('one run is one trace across all five services, without its text', async () => {
    const reply = callThenTell(
      call('delegate', { agent: 'helper', prompt: SECRET }),
      call('delegate', { agent: 'pipe', prompt: SECRET }),
      call('Mail', { address: 'desk', message: SECRET, delivery: 'ask' }),
      call('pay', { note: SECRET }),
    );
    const t = await stack.tenant({
      agents: { helper: {} },
      teams: { desk: { agents: { lead: {} } } },
      flows: {
        pipe: { agents: { step: {} }, nodes: { only: { agent: 'step', input: '$task', onComplete: '$return' } } },
      },
      onTool: () => Promise.reject(new Error(SECRET)),
    });
    await t.define({
      agents: { boss: { system: SECRET, tools: ['Mail', 'pay'], targets: ['helper', 'pipe'], reply } },
    });
    const run = await t.run({ agent: 'boss', input: SECRET });
    const boss = 'start_run boss > invoke_agent boss';
    await untilTraced(
      run.id,
      `${boss} > execute_tool pay`,
      `${boss} > invoke_agent helper > chat ${t.id}/helper`,
      `${boss} > invoke_workflow pipe > invoke_agent step > chat ${t.id}/step`,
      `${boss} > route_mail boss > invoke_agent lead > chat ${t.id}/lead`,
    );
    const chats = await eventually(
      () => spansOf(run.id).filter(({ name }) => name.startsWith('chat')),
      ({ length }) => length === run.usage.turns,
    );

    const spans = spansOf(run.id);
    expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1);
    expect(new Set(spans.map(({ service }) => service))).toEqual(new Set(EVERY_SERVICE.map((name) => `baton-${name}`)));
    const tokens = chats.map(({ attributes }) => Number(attributes['gen_ai.usage.input_tokens']));
    expect(tokens.reduce((sum, count) => sum + count)).toBe(run.usage.inputTokens);
    expect(spans.find(({ name }) => name === 'execute_tool pay')).toMatchObject({
      status: { code: 2 },
      attributes: { 'error.type': 'tool_error', 'gen_ai.tool.name': 'pay', 'gen_ai.conversation.id': run.session },
    });
    const sent = collector.requests.items.map(({ body }) => body).join();
    for (const text of [SECRET, t.key, stack.env.OPENAI_API_KEY]) expect(sent).not.toContain(text);
  });

  test("a lasting session's turns belong to the run that they serve", async () => {
    const t = await stack.tenant({ agents: { clerk: {} } });
    const first = await t.run({ agent: 'clerk', input: 'One.' });
    const second = await t.run({ session: first.session, input: 'Two.' });
    for (const { id } of [first, second]) await untilTraced(id, 'start_run clerk > invoke_agent clerk');
    const traces = [first, second].flatMap(({ id }) => [...new Set(spansOf(id).map(({ traceId }) => traceId))]);
    expect(new Set(traces).size).toBe(2);
    expect(traces).toHaveLength(2);
  });

  test("a failure is marked by its code, without the provider's message", async () => {
    const t = await stack.tenant({ agents: { clerk: { reply: () => httpError(400, SECRET) } } });
    const { id } = await post(t, {});
    await untilTraced(id, `start_run clerk > invoke_agent clerk > chat ${t.id}/clerk`);
    const errors = spansOf(id).flatMap(({ attributes }) => attributes['error.type'] ?? []);
    expect(errors).toEqual(['refused', 'model_error']);
    expect(JSON.stringify(spansOf(id))).not.toContain(SECRET);
  });

  test("a caller's traceparent is continued, its sampling is kept, and a bad one is ignored", async () => {
    const t = await stack.tenant({ agents: { clerk: {} } });
    const [traceId, spanId] = [randomBytes(16).toString('hex'), randomBytes(8).toString('hex')];
    const unsampled = await post(t, { traceparent: `00-${traceId}-${spanId}-00` });
    const sampled = await post(t, { traceparent: `00-${traceId}-${spanId}-01`, 'idempotency-key': 'once' });
    await post(t, { 'idempotency-key': 'once' });
    const garbled = await post(t, { traceparent: 'nonsense' });
    for (const { id } of [sampled, garbled]) await untilTraced(id, 'start_run clerk > invoke_agent clerk');

    expect(spansOf(unsampled.id)).toEqual([]);
    expect(spansOf(sampled.id).map((span) => span.traceId)).toEqual([traceId, traceId, traceId]);
    expect(spansOf(sampled.id).find(({ name }) => name === 'start_run clerk')?.parentSpanId).toBe(spanId);
    expect(spansOf(garbled.id).map((span) => span.traceId)).not.toContain(traceId);
  });

  test('so is the traceparent of a chat completion', async () => {
    const t = await stack.tenant({ agents: { clerk: {} } });
    const traceId = randomBytes(16).toString('hex');
    await fetch(`${stack.url}/v1/chat/completions`, {
      method: 'POST',
      headers: { authorization: `Bearer ${t.key}`, traceparent: `00-${traceId}-${'1'.repeat(16)}-01` },
      body: JSON.stringify({ model: 'clerk', messages: [{ role: 'user', content: 'Go.' }] }),
    });
    expect(await collector.spans.find(({ name }) => name === `chat ${t.id}/clerk`)).toMatchObject({ traceId });
  });
});

describe('the standard variables', () => {
  const start = useOwnStacks();

  async function runAndStop(env: NodeJS.ProcessEnv) {
    const stack = await start({ env: { NODE_OPTIONS: `--require "${REPORTER}"`, ...env } });
    const run = await (await stack.tenant({ agents: { clerk: {} } })).run({ agent: 'clerk', input: 'Go.' });
    expect(await stack.process('all').kill('SIGTERM')).toBe(0);
    return { run, logs: stack.logs.join('\n') };
  }

  test('an endpoint is enough: spans go out as protobuf, at the latest on exit', async () => {
    const { run, logs } = await runAndStop({
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${collector.url}/own/path`,
      OTEL_EXPORTER_OTLP_HEADERS: 'x-team=ops',
      OTEL_SERVICE_NAME: 'renamed',
      OTEL_BSP_SCHEDULE_DELAY: '600000',
    });
    const { path, headers, body } = await collector.requests.find((request) => request.body.includes(run.id));
    expect([path, headers['content-type'], headers['x-team']]).toEqual(['/own/path', 'application/x-protobuf', 'ops']);
    expect(body.includes('renamed')).toBe(true);
    expect(logs).toContain('sdk-trace');
  });

  test('without them the SDK is not loaded', async () => {
    expect((await runAndStop({})).logs).toMatch(/OpenTelemetry packages: \[(api)?\]/);
  });
});
