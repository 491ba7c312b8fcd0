import { afterAll, beforeAll, expect, test } from '@jest/globals';
import OpenAI from 'openai';
import { call, type Script, type StandIn, startStandIn } from './stand-in.js';

let server: StandIn;
let openai: OpenAI;
let script: Script;

beforeAll(async () => {
  server = await startStandIn((request) => script(request), { wordDelayMs: 1 });
  openai = new OpenAI({ baseURL: server.url, apiKey: 'none', maxRetries: 0 });
});
afterAll(() => server.close());

const user = (content: string) => ({ role: 'user' as const, content });
const result = (content = '') => ({ role: 'tool' as const, tool_call_id: 'a', content });
const calling = (args = '{}') => ({
  role: 'assistant' as const,
  tool_calls: [{ id: 'a', type: 'function' as const, function: { name: 'f', arguments: args } }],
});
const tool = (name: string) => ({ type: 'function' as const, function: { name } });

test('the strict stream reader of the openai package accepts its answers', async () => {
  script = () => ['Let me look.', call('f', { a: 1 })];
  const words: string[] = [];
  const stream = openai.chat.completions.stream({ model: 'm', messages: [user('Hi')] });
  const message = await stream.on('content', (word) => words.push(word)).finalMessage();
  expect(words).toEqual(['Let ', 'me ', 'look.']);
  expect(message.tool_calls).toMatchObject([{ function: { name: 'f', arguments: '{"a":1}' } }]);
});

test('a script sees what is new since the last answer', async () => {
  script = ({ system, prompt, turn, tools, results, inbox, received }) =>
    JSON.stringify({ system, prompt, turn, tools, results, inbox, received });
  const [early, late] = [
    { type: 'mail', id: '1' },
    { type: 'result', id: '2' },
  ];
  const messages = [
    { role: 'system' as const, content: 'Rules' },
    user('Hi'),
    user(JSON.stringify(early)),
    calling(),
    result('[1]'),
    user(JSON.stringify(late)),
  ];
  const { choices } = await openai.chat.completions.create({ model: 'm', messages, tools: [tool('f')] });
  expect(JSON.parse(choices[0]?.message.content ?? '')).toEqual({
    system: 'Rules',
    prompt: 'Hi',
    turn: 1,
    tools: ['f'],
    results: [[1]],
    inbox: [late],
    received: [early, late],
  });
});

test.each([
  [{ tools: [] }, /list of tools is empty/],
  [{ tools: [tool('a.b')] }, /not a valid tool name/],
  [{ tools: [tool('f'), tool('f')] }, /two tools/],
  [{ messages: [calling()] }, /no result for a/],
  [{ messages: [calling(), user('Hi'), result()] }, /before the result/],
  [{ messages: [calling(), result(), result()] }, /no open call/],
  [{ messages: [calling(), result(), calling(), result()] }, /used before/],
  [{ messages: [calling('{'), result()] }, /not the JSON/],
])('it refuses and records %j', async (fields, reason) => {
  await expect(openai.chat.completions.create({ model: 'm', messages: [user('Hi')], ...fields })).rejects.toThrow(
    reason,
  );
  expect(server.faults.splice(0)).toEqual([expect.stringMatching(reason)]);
});
