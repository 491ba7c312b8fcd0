import type { ServerResponse } from 'node:http';
import { expect, test } from '@jest/globals';
import type { RunEvent } from '#core/api/events';
import { call, chunk } from '#models/stand-in';
import { gate, Journal, never, range } from './support/signals.js';
import { callThenTell, type TestTenant } from './support/tenant.js';
import { useStack } from './support/use-stack.js';

const stack = useStack({ services: ['gateway', 'coordinator', 'worker'] });
const workspace = {
  agents: { lead: { targets: ['w'], reply: callThenTell(call('delegate', { agent: 'w', prompt: 'p' })) }, w: {} },
};

function listen(t: TestTenant, id: string) {
  const journal = new Journal<RunEvent>();
  void (async () => {
    for await (const event of t.client.runs.events(id)) journal.add(event);
  })();
  return journal;
}

/** A model whose answers the test writes piece by piece. */
function handWritten() {
  const responses = new Journal<ServerResponse>();
  const reply = () => (response: ServerResponse) =>
    responses.add(response.writeHead(200, { 'content-type': 'text/event-stream' }));
  const write = (response: ServerResponse, content: string, finish?: string) =>
    response.write(`data: ${JSON.stringify(chunk({ content }, finish))}\n\n`);
  return { responses, reply, write };
}

test('they tell the whole run, what its ended workers said included', async () => {
  const t = await stack.tenant(workspace);
  const run = await t.run({ agent: 'lead', input: 'go' });
  const events = await t.events(run);
  expect(events.map(({ type, data }: any) => `${type} ${data.agent}`)).toEqual([
    'run.started lead',
    'work.started lead',
    'message lead',
    'message lead',
    'tool.called lead',
    'work.started w',
    'message w',
    'message w',
    'work.ended w',
    'tool.returned lead',
    'message lead',
    'work.ended lead',
    'run.ended lead',
  ]);
  expect(events.map(({ id }) => id)).toEqual(range(13).map((n) => String(n + 1)));
  expect(events[6]!.data).toMatchObject({ role: 'user', content: 'p', session: expect.any(String) });
  expect(events[7]!.data).toMatchObject({ role: 'assistant', content: 'w did p' });
  expect(JSON.parse((events[9]!.data as any).result)).toMatchObject({ status: 'completed', output: 'w did p' });
  expect(events[12]!.data).toEqual(run);
});

test('they resume after any id, and close after the last', async () => {
  const t = await stack.tenant(workspace);
  const run = await t.run({ agent: 'lead', input: 'go' });
  const read = (after: string) =>
    fetch(`${stack.url}/v1/runs/${run.id}/events`, {
      headers: { authorization: `Bearer ${t.key}`, 'last-event-id': after },
    });
  for (const after of [0, 5, 12, 13, 99]) {
    const ids = [...(await (await read(String(after))).text()).matchAll(/^id: (\d+)$/gm)].map(([, id]) => Number(id));
    expect(ids).toEqual(range(14).slice(after + 1));
  }
  for await (const event of t.client.runs.events(run.id, { after: '13' })) expect(event).toBeUndefined();
  expect((await read('latest')).status).toBe(400);
});

test('a run with more events than one read holds is told whole, to each listener', async () => {
  const begin = gate();
  const calls = range(128).map(() => call('delegate', { agent: 'w', prompt: 'p' }));
  const t = await stack.tenant({
    agents: { lead: { targets: ['w'], reply: ({ turn }) => begin.then(() => (turn < 3 ? calls : 'done')) }, w: {} },
  });
  const run = await t.start({ agent: 'lead', input: 'go' });
  const listeners = range(3).map(() => listen(t, run.id));
  await Promise.all(listeners.map((listener) => listener.nth(1)));
  begin.open();
  await Promise.all(listeners.map((listener) => listener.find(({ type }) => type === 'run.ended')));
  const stored = await t.events(run);
  expect(stored.length).toBeGreaterThan(2000);
  for (const { items } of listeners) expect(items.filter(({ id }) => id)).toEqual(stored);
});

test('text is sent as it arrives, taken back before a retry, and whole before its message', async () => {
  const { responses, reply, write } = handWritten();
  const t = await stack.tenant({ agents: { a: { reply } } });
  const run = await t.start({ agent: 'a', input: 'go' });
  const heard = listen(t, run.id);
  await heard.nth(1);

  const broken = await responses.nth(1);
  // The first pieces may come before the worker has heard that someone listens.
  const writing = setInterval(() => write(broken, 'lost '), 10);
  const first = await heard.find(({ type }) => type === 'delta').finally(() => clearInterval(writing));
  expect(first).toEqual({ type: 'delta', data: { session: run.session, text: expect.stringMatching(/^(lost )+$/) } });
  broken.destroy();

  const whole = await responses.nth(2);
  for (const word of range(50)) write(whole, `${word} `);
  write(whole, 'end', 'stop');
  whole.end('data: [DONE]\n\n');
  await heard.find(({ type }) => type === 'run.ended');
  const sinceReset = heard.items.slice(heard.items.findIndex(({ type }) => type === 'delta.reset') + 1);
  const answerAt = sinceReset.findIndex(({ type }) => type === 'message');
  const text = sinceReset
    .slice(0, answerAt)
    .map(({ data }: any) => data.text)
    .join('');
  expect(text).toBe(`${range(50).join(' ')} end`);
  expect(sinceReset[answerAt]!.data).toMatchObject({ content: text });
});

test('a stream ends when its key is deleted', async () => {
  const t = await stack.tenant({ agents: { a: { reply: () => never } } });
  const run = await t.start({ agent: 'a', input: 'go' });
  const { id, key } = await t.client.keys.create({ user: 'auditor', roles: ['admin'] });
  const stream = await fetch(`${stack.url}/v1/runs/${run.id}/events`, { headers: { authorization: `Bearer ${key}` } });
  await t.client.keys.delete(id);
  expect(await stream.text()).not.toContain('run.ended');
});
