import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { drop, fakeGateways, json, type Step } from '../../../test/support/fake-gateway.js';
import { BatonClient } from './index.js';

const gateway = fakeGateways();

const event = (id: number, type = 'message') => `id: ${id}\nevent: ${type}\ndata: {"text":"é🙂 ${id}"}\n\n`;
const stream =
  (text: string, then: Step = (response) => response.end()): Step =>
  (response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(text || ':\n\n', () => then(response));

async function idsOf(events: AsyncIterable<{ id?: string }>) {
  const ids = [];
  for await (const { id } of events) ids.push(id);
  return ids;
}

test('events resume after a close, an outage, a dropped connection and a silence', async () => {
  const { client, seen } = await gateway(
    [
      stream(`${event(1)}event: delta\ndata: {}\n\n`),
      json({ code: 'unavailable' }, 503),
      drop,
      stream(event(2), () => {}),
      stream(event(3, 'run.ended')),
    ],
    { timeoutSeconds: 1 },
  );
  expect(await idsOf(client.runs.events('r'))).toEqual(['1', undefined, '2', '3']);
  expect(seen.map(({ headers }) => headers['last-event-id'])).toEqual([undefined, '1', '1', '1', '2']);
});

test('each event comes once and in order, at whatever bytes the connection is cut', async () => {
  const all = [event(1), event(2), event(3), event(4, 'run.ended')];
  const follow = async (cuts: number[]) => {
    const fetch = async (_url, { headers }) => {
      const bytes = [...Buffer.from(all.slice(Number(headers.get('last-event-id'))).join(''))].slice(0, cuts.shift());
      const pull = (controller) =>
        bytes.length > 0 ? controller.enqueue(Uint8Array.from(bytes.splice(0, 3))) : controller.error(new Error('cut'));
      return new Response(new ReadableStream({ pull }, { highWaterMark: 0 }));
    };
    const texts = [];
    for await (const { data } of new BatonClient({ url: 'http://127.0.0.1', key: 'k', fetch }).runs.events('r')) {
      texts.push((data as any).text);
    }
    expect(texts).toEqual([1, 2, 3, 4].map((id) => `é🙂 ${id}`));
  };
  await Promise.all(fc.sample(fc.array(fc.nat(120), { maxLength: 4 }), { seed: 8, numRuns: 100 }).map(follow));
});

test('after the last event of an ended run, there is nothing more', async () => {
  const { client } = await gateway([stream(': ended\n\n')]);
  expect(await idsOf(client.runs.events('r', { after: '9' }))).toEqual([]);
});

test('gateways that close their streams before they have read anything cost no events', async () => {
  const { client } = await gateway([stream(''), stream(':\n\n'), stream(event(1, 'run.ended'))]);
  expect(await idsOf(client.runs.events('r'))).toEqual(['1']);
});

test('a refusal ends the iteration with its error', async () => {
  const { client } = await gateway([json({ code: 'not_found' }, 404)]);
  await expect(idsOf(client.runs.events('r'))).rejects.toMatchObject({ code: 'not_found' });
});

test('leaving the loop closes the connection', async () => {
  let closed;
  const { client } = await gateway([
    (response) => {
      closed = new Promise((resolve) => response.on('close', () => resolve(response.writableEnded)));
      stream(event(1), () => {})(response);
    },
  ]);
  for await (const _ of client.runs.events('r')) break; // eslint-disable-line @typescript-eslint/no-unused-vars
  expect(await closed).toBe(false);
});
