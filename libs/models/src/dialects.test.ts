// What each provider is documented or known to send, and what the client makes of it.
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { DEFAULT_SETTINGS } from '#core/settings';
import { ModelClient } from './model-client.js';
import { chunk, httpError, rawChunks, type RawReply, type StandIn, startStandIn } from './stand-in.js';

let server: StandIn;
let client: ModelClient;
let reply: RawReply;

beforeAll(async () => {
  server = await startStandIn(() => reply);
  client = new ModelClient({ ...DEFAULT_SETTINGS, directory: '.' }, { OPENAI_BASE_URL: server.url });
});
afterAll(() => Promise.all([client.close(), server.close()]));

function outcomeOf(sent: RawReply) {
  reply = sent;
  const messages = [{ role: 'user' as const, content: 'Weather in Oslo and Lima?' }];
  return client.complete({ model: 'm', messages, tools: [], signal: new AbortController().signal, onText() {} });
}

const [OSLO, LIMA] = ['{"city":"Oslo"}', '{"city":"Lima"}'];
const piece = (fields: object, args: unknown, name?: string) => ({ ...fields, function: { name, arguments: args } });
const whole = (fields: object, args: unknown) => piece({ type: 'function', ...fields }, args, 'weather');
const calls = (...fragments: object[]) => chunk({ tool_calls: fragments });
const usage = (input: number, output: number, total = input + output) => ({
  usage: { prompt_tokens: input, completion_tokens: output, total_tokens: total },
});
const made = (args: string, id: unknown = expect.stringMatching(/^call_\w{32}$/), more = {}) =>
  whole({ id, ...more }, args);
const calling = (toolCalls: object[], more = {}) => ({ content: null, tool_calls: toolCalls, ...more });
const BOTH = calling([made(OSLO, 'a'), made(LIMA, 'b')]);
const SIGNED = { extra_content: { google: { thought_signature: 'c2ln' } } };
const thought = (fields: object) => ({ type: 'reasoning.text', index: 0, ...fields });

const answers: [string, RawReply, object, [number, number]?][] = [
  [
    'OpenAI: arguments in pieces, then usage without choices',
    rawChunks([
      chunk({ role: 'assistant', content: null, refusal: null, tool_calls: [whole({ index: 0, id: 'a' }, '')] }),
      calls(piece({ index: 0 }, '{"city":')),
      calls(piece({ index: 0 }, '"Oslo"}')),
      calls(whole({ index: 1, id: 'b' }, '')),
      calls(piece({ index: 1 }, LIMA)),
      chunk({}, 'tool_calls'),
      { choices: [], ...usage(20, 9) },
    ]),
    BOTH,
    [20, 9],
  ],
  ['OpenAI: a refusal is the answer', rawChunks([chunk({ refusal: 'No.' }, 'stop')]), { content: 'No.' }],
  [
    'Azure: filter notes without choices or delta',
    rawChunks([
      { id: '', choices: [], prompt_filter_results: [] },
      chunk({ content: 'Rain' }),
      chunk({}, 'stop'),
      { choices: [{ index: 0, finish_reason: null, content_filter_results: {} }] },
    ]),
    { content: 'Rain' },
  ],
  [
    'Ollama: whole calls, all at index 0, ending in stop',
    rawChunks([
      calls(whole({ index: 0, id: 'a' }, OSLO)),
      calls(whole({ index: 0, id: 'b' }, LIMA)),
      chunk({ content: '' }, 'stop'),
    ]),
    BOTH,
  ],
  [
    'Ollama and vLLM: the reasoning that led to a call',
    rawChunks([
      chunk({ reasoning: 'Look ' }),
      chunk({ reasoning: 'north' }),
      chunk({ tool_calls: [whole({ index: 0, id: 'a' }, OSLO)] }, 'tool_calls'),
    ]),
    calling([made(OSLO, 'a')], { reasoning: 'Look north' }),
  ],
  [
    'vLLM: null fields, interleaved calls and running usage',
    rawChunks([
      calls(whole({ index: 0, id: 'a' }, null), whole({ index: 1, id: 'b' }, null)),
      { ...calls({ index: 1, id: null, function: { name: null, arguments: LIMA } }), ...usage(20, 1) },
      { ...chunk({ tool_calls: [piece({ index: 0 }, OSLO)] }, 'tool_calls'), ...usage(20, 9) },
    ]),
    BOTH,
    [20, 9],
  ],
  [
    'llama.cpp: arguments as an object, empty ids',
    rawChunks([
      chunk({ tool_calls: [whole({ id: '' }, { city: 'Oslo' }), whole({ id: '' }, { city: 'Lima' })] }, 'tool_calls'),
    ]),
    calling([made(OSLO), made(LIMA)]),
  ],
  [
    'OpenRouter: comments, and reasoning in pieces with a late signature',
    rawChunks([
      ': OPENROUTER PROCESSING\n\n',
      chunk({ reasoning_details: [thought({ text: 'Look ' })] }),
      chunk({ reasoning_details: [thought({ text: 'north' })] }),
      chunk({ reasoning_details: [thought({ signature: 's' })] }),
      chunk({ content: 'Rain' }, 'stop'),
      { ...chunk({ content: '' }), ...usage(20, 9) },
    ]),
    { content: 'Rain', reasoning_details: [thought({ text: 'Look north', signature: 's' })] },
    [20, 9],
  ],
  [
    'DeepSeek: keep-alives and reasoning_content',
    rawChunks([
      ': keep-alive\n\n',
      chunk({ content: null, reasoning_content: 'Look ' }),
      chunk({ reasoning_content: 'north' }),
      chunk({ reasoning_content: null, tool_calls: [whole({ index: 0, id: 'a' }, OSLO)] }, 'tool_calls'),
    ]),
    calling([made(OSLO, 'a')], { reasoning_content: 'Look north' }),
  ],
  [
    'Gemini: no index, a signature, and thinking only in the total',
    rawChunks([
      calls(whole({ id: '', ...SIGNED }, OSLO)),
      calls(whole({ id: '' }, LIMA)),
      { ...chunk({}, 'stop'), ...usage(20, 9, 50) },
    ]),
    calling([made(OSLO, undefined, SIGNED), made(LIMA)]),
    [20, 30],
  ],
  [
    'Anthropic: pings, text before a call, and no arguments',
    rawChunks([
      { type: 'ping' },
      chunk({ content: 'Checking.' }),
      calls(whole({ index: 1, id: 'a' }, '')),
      chunk({}, 'tool_calls'),
    ]),
    calling([made('{}', 'a')], { content: 'Checking.' }),
  ],
  [
    'no index, arguments in pieces',
    rawChunks([
      calls(whole({ id: 'a' }, '{"city":')),
      calls(piece({}, '"Oslo"}')),
      calls(whole({ id: 'b' }, '')),
      calls(piece({}, LIMA)),
      chunk({}, 'stop'),
    ]),
    BOTH,
  ],
  [
    'the id and name in every piece',
    rawChunks([
      ...['{"city":', '"Oslo"}', ''].map((args) => calls(whole({ index: 0, id: 'a' }, args))),
      chunk({}, 'tool_calls'),
    ]),
    calling([made(OSLO, 'a')]),
  ],
  [
    'one id for two calls',
    rawChunks([
      calls(whole({ index: 0, id: 'a' }, OSLO)),
      calls(whole({ index: 1, id: 'a' }, LIMA)),
      chunk({}, 'tool_calls'),
    ]),
    calling([made(OSLO, 'a'), made(LIMA)]),
  ],
  [
    'two equal calls without arguments, index or id',
    rawChunks([calls(whole({}, '')), calls(whole({}, '')), chunk({}, 'stop')]),
    calling([made('{}'), made('{}')]),
  ],
  [
    'broken arguments stay as they came',
    rawChunks([chunk({ tool_calls: [whole({ id: 'a' }, '{city')] }, 'stop')]),
    calling([made('{city', 'a')]),
  ],
  [
    'a call cut off before its arguments cannot run',
    rawChunks([chunk({ tool_calls: [whole({ id: 'a' }, '')] }, 'length')]),
    calling([made('{', 'a')]),
  ],
  [
    'content as parts, and usage of zero',
    rawChunks([{ ...chunk({ content: [{ type: 'text', text: 'Rain' }] }, 'stop'), ...usage(0, 0) }]),
    { content: 'Rain' },
  ],
  [
    'no [DONE] and no last blank line',
    rawChunks([`data:${JSON.stringify(chunk({ content: 'Rain' }, 'stop'))}`], 'end'),
    { content: 'Rain' },
  ],
  [
    'a connection lost after the finish reason',
    rawChunks([chunk({ content: 'Rain' }, 'stop')], 'drop'),
    { content: 'Rain' },
  ],
  [
    'a response left open after [DONE]',
    rawChunks([chunk({ content: 'Rain' }, 'stop'), 'data: [DONE]\r\n\r\n'], 'hang'),
    { content: 'Rain' },
  ],
  [
    'plain JSON in place of a stream',
    httpError(200, {
      choices: [
        { message: { tool_calls: [whole({ id: 'a' }, OSLO), whole({ id: 'b' }, LIMA)] }, finish_reason: 'tool_calls' },
      ],
      ...usage(20, 9),
    }),
    BOTH,
    [20, 9],
  ],
];

const HALF = chunk({ content: 'Ra' });
const failures: [string, RawReply, string, RegExp][] = [
  ['408', httpError(408, 'Timed out'), 'retry', /408 Timed out/],
  ['Anthropic: 529', httpError(529, 'Overloaded'), 'retry', /529 Overloaded/],
  ['a 429 that speaks of length', httpError(429, 'Reduce the length of the messages or wait'), 'retry', /429/],
  [
    "a proxy's page",
    (response) => response.writeHead(502).end('<h1>Bad\n  gateway</h1>'),
    'retry',
    /502 <h1>Bad gateway/,
  ],
  ['a dropped connection', rawChunks([HALF], 'drop'), 'retry', /connection failed/],
  ['a connection dropped before the headers', (response) => response.destroy(), 'retry', /connection failed/],
  ['a stream that ends early', rawChunks([HALF], 'end'), 'retry', /ended before/],
  ['[DONE] without a finish reason', rawChunks([HALF]), 'retry', /ended before/],
  ['an empty 200', (response) => response.end(), 'retry', /ended before/],
  ['a chunk that is not JSON', rawChunks([HALF, 'data: {"choi\n\n', chunk({}, 'stop')]), 'retry', /choi/],
  ['a chunk of the wrong shape', rawChunks([{ choices: [null] }, chunk({}, 'stop')]), 'retry', /could not be read/],
  ['a call without a name', rawChunks([calls(piece({ id: 'a' }, OSLO)), chunk({}, 'stop')]), 'retry', /no name/],
  ['an error as the body of a 200', httpError(200, 'Upstream failed'), 'retry', /Upstream failed/],
  ['an error event', rawChunks([HALF, 'event: error\ndata: {"message":"Overloaded"}\n\n']), 'retry', /Overloaded/],
  [
    'OpenRouter: an error in the stream',
    rawChunks([HALF, { ...chunk({}, 'error'), error: { code: 502, message: 'Gone' } }]),
    'retry',
    /Gone/,
  ],
  ['llama.cpp: an error line', rawChunks([HALF, 'error: {"code":500,"message":"No slot"}\n\n']), 'retry', /No slot/],
  ['DeepSeek: out of resources', rawChunks([HALF, chunk({}, 'insufficient_system_resource')]), 'retry', /broke off/],
  [
    'Gemini: a malformed call',
    rawChunks([chunk({}, 'function_call_filter: MALFORMED_FUNCTION_CALL')]),
    'retry',
    /broke off/,
  ],
  ['Azure: a filtered answer', rawChunks([HALF, chunk({}, 'content_filter')]), 'refused', /withheld/],
  [
    'an answer that runs away',
    rawChunks([HALF, { ...chunk({}, 'length'), ...usage(1000, 127_000) }]),
    'refused',
    /cut off/,
  ],
  ['text cut at the output limit', rawChunks([HALF, chunk({}, 'length')]), 'refused', /max_tokens/],
  [
    'Ollama: an error as a string',
    httpError(404, { error: 'model "m" not found' }),
    'refused',
    /404 model "m" not found/,
  ],
  [
    'vLLM: an error without a wrapper',
    httpError(400, { object: 'error', message: 'No tool parser' }),
    'refused',
    /400 No tool parser/,
  ],
  [
    'Gemini: an error in a list',
    httpError(400, [{ error: { message: 'API key not valid' } }]),
    'refused',
    /400 API key not valid/,
  ],
  [
    "OpenRouter: its provider's words",
    httpError(400, {
      error: { message: 'Provider returned error', metadata: { raw: '{"error":{"message":"Bad schema"}}' } },
    }),
    'refused',
    /error: Bad schema/,
  ],
  ['a redirect', httpError(308, '', { location: '/v2' }), 'refused', /redirect to \/v2/],
];

const overflows: [string, RawReply, number?][] = [
  [
    'OpenAI',
    httpError(
      400,
      "This model's maximum context length is 8192 tokens. However, your messages resulted in 9000 tokens.",
    ),
    8192,
  ],
  [
    'OpenAI, by its code',
    httpError(400, {
      error: { code: 'context_length_exceeded', message: 'Input tokens exceed the configured limit of 272000 tokens.' },
    }),
    272_000,
  ],
  [
    'vLLM',
    httpError(400, {
      object: 'error',
      message: 'The decoder prompt (length 5000) is longer than the maximum model length of 4096.',
    }),
    4096,
  ],
  [
    'llama.cpp',
    httpError(400, {
      error: { type: 'exceed_context_size_error', message: 'try increasing it', n_prompt_tokens: 9000, n_ctx: 2048 },
    }),
    2048,
  ],
  ['llama.cpp, in the stream', rawChunks([{ error: { code: 500, message: 'Context size has been exceeded.' } }])],
  ['Ollama', httpError(400, 'prompt too long; exceeded max context length by 4021 tokens')],
  [
    'OpenRouter',
    httpError(
      400,
      "This endpoint's maximum context length is 32768 tokens. However, you requested about 40000 tokens.",
    ),
    32_768,
  ],
  [
    'DeepSeek',
    httpError(400, "This model's maximum context length is 131072 tokens. However, you requested 140000 tokens."),
    131_072,
  ],
  [
    'Gemini',
    httpError(400, [
      { error: { message: 'The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).' } },
    ]),
    1_048_576,
  ],
  ['Anthropic', httpError(400, 'prompt is too long: 213462 tokens > 200000 maximum'), 200_000],
  ['a body that is too large', httpError(413, 'Request Entity Too Large')],
  ['an answer that fills the window', rawChunks([HALF, { ...chunk({}, 'length'), ...usage(127_000, 1000) }])],
];

describe('answers', () => {
  test.each(answers.map(([name, sent, message, tokens]) => ({ name, sent, message, tokens })))(
    '$name',
    async ({ sent, message, tokens }) => {
      expect(await outcomeOf(sent)).toEqual({
        kind: 'answer',
        message: { role: 'assistant', ...message },
        tokens: tokens && { inputTokens: tokens[0], outputTokens: tokens[1] },
      });
    },
  );
});

describe('failures', () => {
  test.each(failures)('%s', async (_, sent, kind, message) => {
    expect(await outcomeOf(sent)).toMatchObject({ kind, message: expect.stringMatching(message) });
  });
});

describe('a context that is too long', () => {
  test.each(overflows.map(([name, sent, contextWindow]) => ({ name, sent, contextWindow })))(
    '$name',
    async ({ sent, contextWindow }) => {
      expect(await outcomeOf(sent)).toEqual({ kind: 'overflow', message: expect.any(String), contextWindow });
    },
  );
});
