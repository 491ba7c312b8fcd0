// Against a real llama.cpp server. It runs only if LLAMA_SERVER names the program.
import { writeFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { recitingModel } from './fixtures/reciting-model.js';
import { Desk } from './support/desk.js';
import { freePort } from './support/processes.js';
import { Stack } from './support/stack.js';

/** Like the templates of some real models, it refuses two user messages in a row. */
const TEMPLATE = `
{%- for tool in tools or [] %}{{ tool | tojson }}{% endfor %}
{%- for m in messages %}
  {%- if m.role == 'user' and not loop.first and messages[loop.index0 - 1].role == 'user' %}
    {{- raise_exception('Conversation roles must alternate user/assistant/user/assistant/...') }}
  {%- endif %}[{{ m.role }}]{{ m.content or '' }}
  {%- for c in m.tool_calls or [] -%}
    <tool_call>{"name":"{{ c.function.name }}","arguments":{{ c.function.arguments | tojson }}}</tool_call>
  {%- endfor %}
{%- endfor %}
{%- if add_generation_prompt %}{{ '[act]' if messages[-1].content == 'Look' else '[assistant]' }}{% endif %}`;
const LINES = [
  ['[assistant]', 'Recited', '!'],
  ['[act]', '<tool_call>', '{"name":"lookup",', '"arguments":{"tag":', '"a"}}', '</tool_call>'],
];
const { LLAMA_SERVER } = process.env;

(LLAMA_SERVER ? describe : describe.skip)('llama.cpp', () => {
  let desk: Desk;
  let stack: Stack;

  beforeAll(async () => {
    desk = new Desk();
    writeFileSync(desk.path('model.gguf'), recitingModel(TEMPLATE, LINES));
    const port = await freePort();
    const args = `-m model.gguf --jinja --host 127.0.0.1 --port ${port} -c 8192 -np 1 -t 1`;
    await desk.launch(LLAMA_SERVER!, args.split(' ')).says(/server is listening/);
    stack = new Stack({ settings: { models: { llama: { baseUrl: `http://127.0.0.1:${port}/v1` } } } });
    await stack.start();
  });
  afterAll(() => Promise.all([stack?.stop(), desk.clear()]));

  test('streams a tool call, takes its result, and counts tokens', async () => {
    const t = await stack.tenant({ agents: { a: { model: 'llama', tools: ['lookup'] } } });
    const run = await t.run({ agent: 'a', input: 'Look' });
    expect(t.toolCalls.items).toMatchObject([{ name: 'lookup', args: { tag: 'a' } }]);
    expect(run).toMatchObject({ output: 'Recited!', usage: { turns: 2, outputTokens: LINES.flat().length } });
  });

  test('keeps up a conversation of several windows, although each byte is a token', async () => {
    const t = await stack.tenant({ agents: { a: { model: 'llama' } } });
    const { session } = await t.run({ agent: 'a', input: 'Hello' });
    for (let count = 0; count < 20; count++) {
      expect((await t.run({ session, input: 'x'.repeat(1500) })).output).toBe('Recited!');
    }
    expect(stack.logs.join()).toContain('exceeds the available context size');
  });
});
