// The ways in, and the lists.
import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import OpenAI from 'openai';
import { agent, Baton } from '../harness/baton.js';
import type { Lab } from '../harness/lab.js';
import { drive, latency } from '../harness/load.js';
import type { Row } from '../harness/table.js';

const WORKSPACE = agent('worker', 'double');
const ANSWER = 'answer 42';

/** A run of one turn, through each. */
export async function interfaces(lab: Lab): Promise<Row[]> {
  const baton = await Baton.start(lab, { workspace: WORKSPACE });
  const openai = new OpenAI({ baseURL: `${baton.url}/v1`, apiKey: baton.key });
  const mcp = new Client({ name: 'bench', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${baton.key}` } };
  await mcp.connect(new StreamableHTTPClientTransport(new URL('/mcp', baton.url), { requestInit }));
  const chat = (content: string): OpenAI.ChatCompletionCreateParamsNonStreaming => ({
    model: 'worker',
    messages: [{ role: 'user', content }],
  });

  const ways: Record<string, (input: string) => Promise<unknown>> = {
    '`POST /v1/runs`': async (input) => (await baton.run({ agent: 'worker', input }, ANSWER)).output,
    'The typed client': async (input) => (await baton.client.run({ agent: 'worker', input })).output,
    'Chat completions': async (input) =>
      (await openai.chat.completions.create(chat(input))).choices[0]?.message.content,
    'Chat completions, streamed': (input) =>
      openai.chat.completions.stream({ ...chat(input), stream: true }).finalContent(),
    MCP: async (input) =>
      ((await mcp.callTool({ name: 'worker', arguments: { input } })).content as { text: string }[])[0]?.text,
    '`baton run`': (input) => baton.command(['run', 'worker', input, '--quiet']),
  };
  const rows: Row[] = [];
  for (const [title, way] of Object.entries(ways)) {
    const count = lab.sized(title.includes('baton') ? 7 : 300);
    const time = (input: string): Promise<number> => latency(count, async () => assert.equal(await way(input), ANSWER));
    rows.push({
      Through: title,
      'p50 ms, 2 B': await time('21'),
      'p50 ms, 100 kB': await time('21'.padEnd(100_000, ' word')),
    });
  }
  await mcp.close();

  for (const args of [['--help'], ['check', baton.write(WORKSPACE)]]) {
    rows.push({
      Through: `\`baton ${args[0]}\`, with no run`,
      'p50 ms, 2 B': await latency(lab.sized(7), () => baton.command(args)),
    });
  }
  return rows;
}

/** A page of 50, out of few and out of many. */
export async function lists(lab: Lab): Promise<Row[]> {
  const baton = await Baton.start(lab, { workspace: WORKSPACE });
  const routes = ['runs', 'runs?status=completed&target=worker', 'runs?user=bench&sort=tokens', 'sessions'];
  const rows: Row[] = [];
  let stored = 0;
  for (const size of [1000, Math.max(1000, lab.sized(100_000))]) {
    await drive({ count: size - stored, concurrency: 64 }, () => baton.run({ agent: 'worker', input: '21' }, ANSWER));
    const row: Row = { 'Runs stored': (stored = size) };
    for (const route of routes) {
      row[`p50 ms, \`${route}\``] = await latency(lab.sized(200), async () =>
        assert.equal((await baton.send<{ items: unknown[] }>('GET', `/v1/${route}`)).items.length, 50),
      );
    }
    rows.push(row);
  }
  return rows;
}
