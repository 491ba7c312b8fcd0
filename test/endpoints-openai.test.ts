import { describe, expect, test } from '@jest/globals';
import OpenAI, { type APIError } from 'openai';
import { call, chunk, httpError, rawChunks } from '#models/stand-in';
import { node } from './support/flow-simulation.js';
import { freePort } from './support/processes.js';
import { eventually, gate, never, range } from './support/signals.js';
import { callThenTell, heard, outcomeOf } from './support/tenant.js';
import { useStack } from './support/use-stack.js';

const stack = useStack();
const clientFor = (apiKey: string, url = stack.url) => new OpenAI({ baseURL: `${url}/v1`, apiKey });
const ask = (model: string, content = 'go') => ({ model, messages: [{ role: 'user' as const, content }] });
const failureOf = (promise: PromiseLike<unknown>) =>
  promise.then(
    () => Promise.reject(new Error('It succeeded.')),
    (error: APIError) => error,
  );
const echo = { reply: ({ prompt }: { prompt: string }) => prompt };
const wrap = { agents: { echo }, nodes: { only: node('<$task>', '$return') } };

describe('the models', () => {
  test('are what is published and the caller may use', async () => {
    const t = await stack.tenant({
      agents: { open: {}, secret: { use: ['role:staff'] }, 'flow:odd': {} },
      flows: { open: wrap, '审批 流程': wrap },
      teams: { crew: { agents: { lead: {} } } },
    });
    await t.define({ agents: { draft: {} } }, { publish: false });
    const openai = clientFor(await t.keyFor('bob'));
    const ids = (await openai.models.list()).data.map(({ id }) => id);
    expect(ids).toEqual(['agent:flow:odd', 'open', 'flow:open', '审批 流程']);
    for (const id of ids) expect(await openai.models.retrieve(id)).toMatchObject({ id, object: 'model' });
    const answers = await Promise.all(
      ids.map((id) =>
        openai.chat.completions.create(ask(id.toUpperCase().replace(/^(AGENT|FLOW):/, (kind) => kind.toLowerCase()))),
      ),
    );
    expect(answers.map(({ choices }) => choices[0]?.message.content)).toEqual([
      'flow:odd did go',
      'open did go',
      '<go>',
      '<go>',
    ]);

    for (const model of ['draft', 'crew', 'lead', 'echo']) {
      const error = await failureOf(openai.chat.completions.create(ask(model)));
      expect(error).toMatchObject({ status: 404, code: 'model_not_found', param: 'model' });
    }
    const denied = await failureOf(openai.chat.completions.create(ask('secret')));
    expect(denied).toMatchObject({ status: 403, code: 'permission_denied' });
    expect(t.seen('secret').count).toBe(0);
  });
});

describe('an answer', () => {
  test.each([false, true])('is only the final text, with the usage of the whole run (stream: %s)', async (stream) => {
    const t = await stack.tenant({
      agents: {
        helper: {},
        boss: {
          root: true,
          reply: ({ turn, received }) => {
            if (turn === 0) return ['Let me ask.', call('Delegate', { agent: 'helper', prompt: 'x' })];
            if (received.length === 0) return 'I am waiting.';
            const isFirstTry = t.seen('boss').items.filter((request) => request.received.length > 0).length === 1;
            return isFirstTry ? rawChunks([chunk({ content: 'Half a' })], 'drop') : `Done: ${received[0]?.output} 🎉`;
          },
        },
      },
    });
    const { completions } = clientFor(t.key).chat;
    const completion = await (stream
      ? completions.stream({ ...ask('boss'), stream_options: { include_usage: true } }).finalChatCompletion()
      : completions.create(ask('boss')));
    const message = { role: 'assistant', content: 'Done: helper did x 🎉' };
    expect(completion).toMatchObject({ model: 'boss', choices: [{ message, finish_reason: 'stop' }] });
    const { usage } = await t.client.runs.get(completion.id.replace('chatcmpl-', ''));
    expect(usage.turns).toBeGreaterThanOrEqual(3);
    expect(completion.usage).toEqual({
      prompt_tokens: usage.inputTokens,
      completion_tokens: usage.outputTokens,
      total_tokens: usage.inputTokens + usage.outputTokens,
    });
  });

  test('streams no chunk without a choice, unless usage was asked for', async () => {
    const t = await stack.tenant({ agents: { echo } });
    const pieces = [];
    for await (const { choices } of await clientFor(t.key).chat.completions.create({ ...ask('echo'), stream: true })) {
      pieces.push(choices[0]!.delta.content);
    }
    expect(pieces.join('')).toBe('go');
  });

  test('does not wait for a question or an approval', async () => {
    const reply = callThenTell(call('AskUser', { question: 'Sure?' }), call('pay'));
    const t = await stack.tenant({ agents: { clerk: { tools: ['AskUser', 'pay'], approve: ['pay'], reply } } });
    const { choices } = await clientFor(t.key).chat.completions.create(ask('clerk'));
    expect(heard({ output: choices[0]?.message.content }).results.map(outcomeOf)).toEqual(['no_answer', 'no_answer']);
    expect(t.toolCalls.count).toBe(0);
  });

  test('is the same for the same Idempotency-Key, and a conflict with another history', async () => {
    const t = await stack.tenant({ agents: { echo } });
    const send = (first: string) =>
      clientFor(t.key).chat.completions.create(
        { model: 'echo', messages: [...ask('', first).messages, ...ask('').messages] },
        { headers: { 'Idempotency-Key': 'once' }, maxRetries: 0 },
      );
    expect(await send('a')).toEqual(await send('a'));
    expect(await failureOf(send('b'))).toMatchObject({ status: 409, code: 'idempotency_conflict' });
    expect(t.seen('echo').count).toBe(1);
  });
});

describe('the history', () => {
  const messages: OpenAI.ChatCompletionMessageParam[] = [
    { role: 'system', content: 'Be brief.' },
    { role: 'developer', content: '' },
    { role: 'user', name: 'Kim', content: 'Hello' },
    { role: 'assistant', content: 'Hi', refusal: null, tool_calls: [] },
    { role: 'user', content: ['One', 'Two'].map((text) => ({ type: 'text', text })) },
  ];

  test('reaches an agent after its own prompt, in a conversation that is not listed', async () => {
    const t = await stack.tenant({ agents: { guide: {} } });
    const { _request_id: runId } = await clientFor(t.key).chat.completions.create({ model: 'guide', messages });
    expect(t.seen('guide').items[0]?.body.messages).toEqual([
      { role: 'system', content: 'You are guide.' },
      { role: 'user', content: 'Instructions for this conversation:\nBe brief.' },
      { role: 'user', content: 'Kim: Hello' },
      { role: 'assistant', content: 'Hi' },
      { role: 'user', content: 'One\nTwo' },
    ]);
    const { session } = await t.client.runs.get(runId!);
    await expect(t.start({ session, input: 'more' })).rejects.toMatchObject({ status: 404 });
  });

  test("is a flow's task, beside its params", async () => {
    const params = { tone: { type: 'string' as const } };
    const t = await stack.tenant({
      flows: { f: { ...wrap, params, nodes: { a: node('$params.tone|$task', '$return') } } },
    });
    const { completions } = clientFor(t.key).chat;
    const { choices } = await completions.create({ model: 'f', messages, ...{ params: { tone: 'dry' } } });
    expect(choices[0]?.message.content).toBe(
      'dry|[system] Be brief.\n\n[user] Kim: Hello\n\n[assistant] Hi\n\n[user] One\nTwo',
    );
    expect((await failureOf(completions.create(ask('f')))).message).toMatch(/400 The param "tone" is required/);
  });

  test('may have 10,000 messages, and no more', async () => {
    const t = await stack.tenant({ agents: { counter: { reply: ({ users }) => String(users.length) } } });
    const send = (count: number) =>
      clientFor(t.key).chat.completions.create({
        model: 'counter',
        messages: range(count).flatMap(() => ask('').messages),
      });
    expect((await send(10_000)).choices[0]?.message.content).toBe('10000');
    expect(await failureOf(send(10_001))).toMatchObject({ status: 400, param: 'messages' });
  });
});

describe('errors', () => {
  test('name what cannot be honoured, and nothing runs', async () => {
    const t = await stack.tenant({ agents: { echo } });
    const { completions } = clientFor(t.key).chat;
    const [user] = ask('').messages;
    const refused: [string, object][] = [
      ['temperature', { temperature: 0 }],
      ['max_tokens', { max_tokens: 5 }],
      ['n', { n: 2, stream: true }],
      ['stop', { stop: 'x' }],
      ['tools', { tools: [{ type: 'function', function: { name: 'f' } }] }],
      ['tool_choice', { tool_choice: 'required' }],
      ['response_format', { response_format: { type: 'json_object' } }],
      ['top_k', { top_k: 3 }],
      ['model', { model: undefined }],
      ['messages', { messages: [] }],
      ['messages', { messages: 'hi' }],
      ['messages', { messages: [user, { role: 'assistant', content: 'Sure,' }] }],
      ['messages[0]', { messages: [null] }],
      ['messages[0].role', { messages: [{ role: 'tool', content: 'x' }, user] }],
      ['messages[0].content', { messages: [{ role: 'user', content: [{ type: 'image_url', image_url: {} }, null] }] }],
    ];
    for (const [param, fields] of refused) {
      const error = await failureOf(completions.create({ ...ask('echo'), ...fields }));
      expect(error).toMatchObject({ status: 400, type: 'invalid_request_error', param });
      expect(error.message).not.toMatch(/list.*not a list|\].*not a list/);
    }
    expect(t.seen('echo').count).toBe(0);

    const harmless = {
      temperature: 1,
      n: 1,
      tools: [],
      max_tokens: null,
      stream: false as const,
      user: 'someone else',
    };
    const { _request_id: runId } = await completions.create({ ...ask('echo'), ...harmless });
    expect(await t.client.runs.get(runId!)).toMatchObject({ user: 'ada', output: 'go' });
  });

  test("have OpenAI's form also before the route is reached", async () => {
    const t = await stack.tenant();
    const unknown = { status: 401, type: 'authentication_error', code: 'unauthorized' };
    expect(await failureOf(clientFor('wrong').models.list())).toMatchObject(unknown);
    expect(await failureOf(clientFor('wrong').chat.completions.create(ask('x')))).toMatchObject(unknown);
    const huge = await failureOf(clientFor(t.key).chat.completions.create(ask('x', 'x'.repeat(4 * 1024 * 1024))));
    expect(huge).toMatchObject({ status: 413, code: 'too_large' });
    const headers = { authorization: `Bearer ${t.key}` };
    const broken = await fetch(`${stack.url}/v1/chat/completions`, { method: 'POST', headers, body: '{"model' });
    expect(await broken.json()).toMatchObject({
      status: 400,
      error: { message: expect.stringMatching(/not valid JSON/) },
    });
    expect((await fetch(`${stack.url}/v1/models/%zz`, { headers })).status).toBe(400);
  });

  test('report a failed run, which the client does not start again', async () => {
    const t = await stack.tenant({
      agents: {
        broken: { reply: () => httpError(400, 'No such model.') },
        busy: { tools: ['lookup'], reply: () => call('lookup') },
      },
    });
    const { completions } = clientFor(t.key).chat;
    const failure = { code: 'model_error', message: expect.stringMatching(/No such model/) };
    const error = await failureOf(completions.create(ask('broken')));
    expect(error).toMatchObject({ status: 424, ...failure });
    expect((await t.client.runs.get(error.requestID!)).status).toBe('failed');
    expect(await failureOf(completions.stream(ask('broken')).finalChatCompletion())).toMatchObject(failure);
    expect(t.seen('broken').count).toBe(2);
    const spent = await failureOf(completions.create({ ...ask('busy'), ...{ budget: { turns: 2 } } }));
    expect([spent.code, t.seen('busy').count]).toEqual(['budget_exceeded', 2]);
  });
});

describe('a run is cancelled', () => {
  test.each([false, true])('when its client hangs up (stream: %s)', async (stream) => {
    const t = await stack.tenant({ agents: { slow: { reply: () => never } } });
    const client = new AbortController();
    const sent = clientFor(t.key).chat.completions.create({ ...ask('slow'), stream }, { signal: client.signal });
    const settled = sent.catch(() => {});
    const request = await t.seen('slow').nth(1);
    client.abort();
    await Promise.all([settled, request.aborted]);
  });

  test('by a gateway that stops, but only once the drain is over', async () => {
    const release = gate<string>();
    const t = await stack.tenant({ agents: { quick: { reply: () => release }, slow: { reply: () => never } } });
    const port = await freePort();
    const gateway = await stack.serve('gateway', { BATON_PORT: String(port), BATON_DRAIN_SECONDS: '2' });
    const { completions } = clientFor(t.key, `http://127.0.0.1:${port}`).chat;
    const quick = completions.create(ask('quick')).then(({ choices }) => choices[0]?.message.content);
    const slow = failureOf(completions.create(ask('slow'), { maxRetries: 0 }));
    const [request] = await Promise.all([t.seen('slow').nth(1), t.seen('quick').nth(1)]);
    const exited = gateway.kill('SIGTERM');
    await eventually(
      () => fetch(`http://127.0.0.1:${port}/readyz`),
      ({ ok }) => !ok,
    );
    expect(await failureOf(completions.create(ask('quick'), { maxRetries: 0 }))).toMatchObject({ status: 503 });
    release.open('In time.');
    expect(await quick).toBe('In time.');
    expect(await slow).toMatchObject({ status: 503, code: 'gateway_stopping' });
    await request.aborted;
    expect(await exited).toBe(0);
  });
});
