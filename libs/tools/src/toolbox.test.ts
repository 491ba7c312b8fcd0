import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import { DEFAULT_SETTINGS } from '#core/settings';
import { Toolbox } from './toolbox.js';

const directory = mkdtempSync(join(tmpdir(), 'baton-tools-'));
afterAll(() => rmSync(directory, { recursive: true }));
let files = 0;

function open(...modules: [source: string, ...tenants: string[]][]) {
  const toolModules = modules.map(([source, ...tenants]) => {
    const path = join(directory, `tools #${++files}.mjs`);
    writeFileSync(path, source);
    return { path, tenants: tenants.length > 0 ? tenants : ['default'] };
  });
  return Toolbox.open({ ...DEFAULT_SETTINGS, directory, toolModules, toolSeconds: 0.2 }, {});
}

const tool = (name: string, more = '') => `{ name: '${name}', description: 'Does ${name}', run() {}, ${more} }`;
const exporting = (...tools: string[]) => `export default [${tools.join()}];`;
const agent = (tools: string[] | '*') => ({ description: '', tools });

test('an agent gets the tools that it names and its tenant has, sorted, and always in the same array', async () => {
  const toolbox = await open(
    [exporting(tool('b'), tool('a')), '*'],
    [exporting(tool('Z')), 'acme'],
    [exporting(tool('Z'), tool('y'))],
  );
  const names = async (tenant: string, tools: string[] | '*') =>
    (await toolbox.toolsFor(tenant, agent(tools))).map(({ name }) => name);
  expect(await names('acme', '*')).toEqual(['Z', 'a', 'b']);
  expect(await names('other', ['*'])).toEqual(['a', 'b']);
  expect(await names('acme', ['y', 'B', 'Mail'])).toEqual(['b']);
  expect(await names('acme', [])).toEqual([]);
  expect(await toolbox.toolsFor('acme', agent(['a']))).toBe(await toolbox.toolsFor('acme', agent(['a'])));
  expect(toolbox.offerings('other')).toEqual({
    tools: ['a', 'b'].map((name) => ({ name, description: `Does ${name}` })),
    mcpServers: [],
  });
});

test('a result past the limit is cut, and says so first', async () => {
  const toolbox = await open([exporting(tool('a', "run: () => 'x'.repeat(9_000_000)"))]);
  const [huge] = await toolbox.toolsFor('default', agent(['a']));
  const result = await huge!.run({}, { signal: new AbortController().signal } as any);
  expect([result.slice(0, 35), result.length < 8_001_000]).toEqual(['[The result had 9000000 characters.', true]);
});

test.each([
  ['export default [', /tools #\d+\.mjs: /],
  ['export const tools = []', /default export must be a list/],
  [exporting('null'), /tool 1: it must be an object/],
  [exporting(tool('send mail')), /"send mail": providers only accept/],
  [exporting(tool('Mail')), /built-in/],
  [exporting(tool('mcp__a__b')), /kept for MCP/],
  [exporting(tool('a'), tool('a')), /already has a tool of that name/],
  [exporting(tool('a', 'run: 1'), tool('b', 'description: null')), /"run" must be.*\n.*"description" must be/],
  [exporting(tool('a', "readOnly: 'no'")), /"readOnly" must be true or false/],
  [exporting(tool('a', "parameters: { type: 'string' }")), /JSON Schema of an object/],
  [
    exporting(tool('a', "parameters: { properties: { n: { type: 'int' } } }")),
    /schema is invalid.*properties\/n\/type/,
  ],
])('a bad module is refused: %s', async (source, message) => {
  await expect(open([source])).rejects.toMatchObject({
    code: 'invalid_tool_module',
    message: expect.stringMatching(message),
  });
});

describe('a call', () => {
  const failure = (code: string, message: unknown = expect.any(String)) => ({
    status: 'failed',
    error: { code, message },
  });
  const context = { tenant: 'default', user: 'u', agent: 'a', runId: 'r', sessionId: 's', idempotencyKey: 'k' };

  async function run(body: string, args: object = {}, signal = new AbortController().signal) {
    const toolbox = await open([exporting(tool('t', `run(args, context) { ${body} }`))]);
    const [only] = await toolbox.toolsFor('default', agent('*'));
    return only!.run(args, { ...context, signal });
  }

  test.each([
    ['return "text"', 'text'],
    ['return { a: [1] }', '{"a":[1]}'],
    ['', 'null'],
    ['return this.name + context.idempotencyKey', 'tk'],
  ])('that does `%s` gives %s', async (body, result) => expect(await run(body)).toBe(result));

  test.each([
    ['throw "no stock"', 'no stock'],
    ['return Promise.reject(new Error("no stock"))', expect.stringContaining('no stock')],
    ['return 1n', expect.stringContaining('BigInt')],
    ['throw { reason: "no stock" }', expect.stringContaining('no stock')],
    ['throw Object.create(null)', expect.any(String)],
  ])('that does `%s` is a tool_error', async (body, message) => {
    expect(JSON.parse(await run(body))).toEqual(failure('tool_error', message));
  });

  test('that ignores its signal still times out', async () => {
    const args: { signal?: AbortSignal } = {};
    expect(JSON.parse(await run('args.signal = context.signal; return new Promise(() => {})', args))).toEqual(
      failure('tool_timeout'),
    );
    expect(args.signal?.aborted).toBe(true);
  });

  test('ends when it is aborted, and does not start after that', async () => {
    const args = { controller: new AbortController(), starts: 0 };
    const body = 'args.starts++; args.controller.abort(); return new Promise(() => {})';
    for (let count = 0; count < 2; count++) {
      expect(JSON.parse(await run(body, args, args.controller.signal))).toEqual(failure('interrupted'));
    }
    expect(args.starts).toBe(1);
  });
});
