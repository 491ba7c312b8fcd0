import { expect, jest, test } from '@jest/globals';
import { Endpoint } from './endpoint.js';
import { Exchange } from './exchange.js';

test('OpenAI itself is not called without a key', async () => {
  const fetch = jest.fn<typeof globalThis.fetch>();
  const exchange = new Exchange({ idleMs: 1000, contextWindow: 1, signal: new AbortController().signal, onText() {} });
  await new Endpoint({}, {}, fetch).send({ model: 'm', messages: [] }, exchange);
  expect(await exchange.outcome).toEqual({ kind: 'refused', message: expect.stringContaining('set OPENAI_API_KEY') });
  expect(fetch).not.toHaveBeenCalled();
});
