// The examples of docs/models.md and docs/tools.md, and examples/software-team, as a user runs them.
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { call, httpError, type Script, type ScriptedRequest, type StandIn, startStandIn } from '#models/stand-in';
import { Desk, ROOT } from './support/desk.js';
import { filesOfPage } from './support/manual.js';

let desk: Desk;
let model: StandIn;
let script: Script;

beforeEach(async () => {
  desk = new Desk();
  model = await startStandIn((request) => script(request));
  // With it, npx finds the file server without a download.
  symlinkSync(join(ROOT, 'node_modules'), desk.path('..', 'node_modules'));
});
afterEach(async () => {
  await Promise.all([desk.clear(), model.close()]);
  expect(model.faults).toEqual([]);
});

async function startDev(variables = {}) {
  await desk.start(['dev'], { OPENAI_BASE_URL: model.url, BATON_MODEL: 'm', ...variables }).says(/Console: /);
}

const files = (tool: string, args: object) => call(`mcp__files__${tool}`, args);

test('each entry of models.md reaches its own address, with its own key', async () => {
  const written = filesOfPage('models.md');
  const { origin } = new URL(model.url);
  const settings = written['baton.json']!.replace(/https?:\/\//g, `${origin}/`);
  const [preferred, ...fallbacks] = [...settings.matchAll(/^ {4}"(.+?)": {/gm)].map(([, name]) => name);
  desk.write({ ...written, 'baton.json': settings });
  desk.write({ 'agents/all/agent.json': { description: 'Tries all.', model: { preferred, fallbacks } } });
  const providers = ['OPENAI', 'AZURE_OPENAI', 'ANTHROPIC', 'GEMINI', 'OPENROUTER', 'DEEPSEEK'];
  await startDev(Object.fromEntries(providers.map((name) => [`${name}_API_KEY`, name])));

  const seen: string[] = [];
  script = ({ url, headers }) => {
    seen.push(`${url.replace('/chat/completions', '')} ${headers['api-key'] ?? headers.authorization}`);
    return url.includes(':8080') || seen.length > 10 ? 'Done' : httpError(403);
  };
  for (const agent of ['all', 'writer']) expect((await desk.baton(['run', agent, 'Go'])).stdout).toBe('Done\n');
  expect(seen).toEqual([
    '/v1 Bearer OPENAI',
    '/RESOURCE.openai.azure.com/openai/v1 Bearer AZURE_OPENAI',
    '/RESOURCE.openai.azure.com/openai/deployments/MODEL?api-version=2024-10-21 AZURE_OPENAI',
    '/api.anthropic.com/v1 Bearer ANTHROPIC',
    '/generativelanguage.googleapis.com/v1beta/openai Bearer GEMINI',
    '/openrouter.ai/api/v1 Bearer OPENROUTER',
    '/api.deepseek.com Bearer DEEPSEEK',
    '/localhost:11434/v1 undefined',
    '/localhost:8000/v1 undefined',
    '/localhost:8080/v1 undefined',
    '/api.anthropic.com/v1 Bearer ANTHROPIC',
  ]);
});

test('the clerk of tools.md asks, refunds and takes a note', async () => {
  desk.write(filesOfPage('tools.md'));
  mkdirSync(desk.path('notes'));
  await startDev();
  const steps: Script[] = [
    () => call('Skill', { name: 'returns' }),
    ({ results }) => call('AskUser', { question: results[0].text.trim().split(',')[0] }),
    ({ results }) => call('find_order', { order: results[0].answer }),
    () => call('refund', { order: 'A-17' }),
    ({ last }) => files('write_file', { path: 'A-17.md', content: last }),
    () => 'Refunded.',
  ];
  script = (request) => steps[request.turn]!(request);
  expect(await desk.baton(['run', 'clerk', 'My kettle leaks.'], { input: 'A-17\nyes\n' })).toEqual({
    status: 0,
    stdout: 'Refunded.\n',
    stderr: expect.stringMatching(/order's number.*refund.*A-17/s),
  });
  expect(readFileSync(desk.path('notes/A-17.md'), 'utf8')).toMatch(/^Paid 40 euros back to \w+/);
});

const queue = (address: string, message: string) => call('Mail', { address, message, delivery: 'queue' });
const edit = (path: string, oldText: string, newText: string) =>
  files('edit_file', { path, edits: [{ oldText, newText }] });
const NEW_TEST = "test('accents go', () => assert.equal(slug('Crème brûlée!'), 'creme-brulee'));\n\ntest(";

function lead({ turn, inbox: [news] }: ScriptedRequest) {
  if (turn === 0) return queue('developer', 'Strip accents.');
  if (!news) return 'Waiting.';
  if (news.target.endsWith('developer')) return queue('reviewer', news.output);
  return news.output === 'Approved' ? 'Fixed and approved.' : queue('developer', news.output);
}

function developer({ inbox: [task], results }: ScriptedRequest) {
  if (!task) return results.find((result) => result.error)?.error.message ?? 'Changed slug.js.';
  if (task.message !== 'Strip accents.') return edit('slug.js', "'-')", "'-').replace(/^-|-$/g, '')");
  return [
    call('Skill', { name: 'writing-tests' }),
    edit('slug.js', 'title.toLowerCase()', "title.normalize('NFD').replace(/\\p{M}/gu, '').toLowerCase()"),
    edit('slug.test.js', "test('", `${NEW_TEST}'`),
  ];
}

function reviewer({ inbox: [task], results: [code] }: ScriptedRequest) {
  if (task) return files('read_text_file', { path: 'slug.js' });
  return code.includes('^-|-$') ? 'Approved' : 'A slug must not end in a hyphen.';
}

test('the software team changes its project, and reworks it until the reviewer approves', async () => {
  cpSync(join(ROOT, 'examples/software-team'), desk.folder, { recursive: true });
  const server = JSON.parse(
    readFileSync(join(ROOT, 'node_modules/@modelcontextprotocol/server-filesystem/package.json'), 'utf8'),
  );
  expect(readFileSync(desk.path('baton.json'), 'utf8')).toContain(`${server.name}@${server.version}`);
  await startDev();
  const members = { lead, developer, reviewer };
  script = (request) => members[/You are (\w+) in the team/.exec(request.system)![1] as keyof typeof members](request);

  const [, input] = /baton run software '(.+)'/.exec(readFileSync(desk.path('README.md'), 'utf8'))!;
  expect(await desk.baton(['run', 'software', input!])).toMatchObject({ status: 0, stdout: 'Fixed and approved.\n' });
  expect(await desk.shell(`"${process.execPath}" --test project/slug.test.js`)).toMatch(/pass 2\b/);
});
