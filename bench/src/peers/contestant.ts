import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import OpenAI from 'openai';
import { request } from 'undici';
import { expectedAnswer } from '../fan-out-task.js';
import { listen } from '../harness/listen.js';
import { drive, type Load } from '../harness/load.js';

export const DELEGATE = {
  name: 'delegate',
  description: 'Hand work to a specialist, and wait for its result.',
  parameters: {
    type: 'object',
    properties: { agent: { type: 'string' }, prompt: { type: 'string' } },
    required: ['agent', 'prompt'],
  },
};

/** A `fetch` over undici's `request`, which costs much less than the global one. */
const cheapFetch: typeof fetch = async (url, init) => {
  const options = { method: 'POST', headers: new Headers(init?.headers), body: init?.body as string };
  const { statusCode, headers, body } = await request(String(url), options);
  const isStream = headers['content-type'] === 'text/event-stream';
  const content = isStream ? (Readable.toWeb(body) as ReadableStream) : await body.text();
  return new Response(content, { status: statusCode, headers: headers as Record<string, string> });
};

export const CONNECTION = { baseURL: `${process.env.STUB_URL}/v1`, apiKey: 'none', fetch: cheapFetch };
export const openai = new OpenAI(CONNECTION);

/** Runs each load that it is sent in this process, checks the answers, and replies with the median time. */
export function compete(fanOut: (input: string) => Promise<unknown>): void {
  listen<Load>(async (_path, load, response) => {
    const p50 = await drive(load, async (index) => assert.equal(await fanOut(String(index)), expectedAnswer(index)));
    response.end(String(p50));
  });
}
