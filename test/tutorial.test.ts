import { mkdirSync, symlinkSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { call, type ScriptedRequest, type StandIn, startStandIn } from '#models/stand-in';
import { Desk, type Launched, MAIN, ROOT } from './support/desk.js';
import { codeBlocksOf } from './support/manual.js';

const desk = new Desk();
let model: StandIn;
let dev: Launched;
let BATON_URL: string;

/** Does what the prompts in the tutorial's files ask for. */
function follow({ system, last, results: [result], inbox: [mail] }: ScriptedRequest) {
  if (system.includes('You are a proofreader')) return last.replace('glda', 'glad');
  if (system.includes('You are billing')) {
    const [price, refund] = system.match(/The plan .*?\.|A payment .*?\./g);
    return mail.message.includes('cost') ? price : `Yes: a${refund.slice(1)}`;
  }
  if (result) return result.output ?? result.answer ?? result;
  if (system.includes('You are the front desk')) {
    return call('Mail', { address: 'billing', delivery: 'ask', message: mail?.message ?? last });
  }
  if (last.includes('table')) return call('AskUser', { question: 'Which day?' });
  if (last.includes('annual report')) return new Promise<never>(() => {});
  return call('delegate', { agent: 'proofreader', prompt: 'Welcome aboard! We are glda that you are here.' });
}

beforeAll(async () => void (model = await startStandIn(follow)));
afterAll(async () => {
  await desk.clear();
  await model.close();
  expect(model.faults).toEqual([]);
});

/** What `npm install` leaves behind. The real one is run in package.test.ts. */
function linkPackage() {
  mkdirSync(desk.path('node_modules/.bin'), { recursive: true });
  symlinkSync(ROOT, desk.path('node_modules/baton-agents'));
  symlinkSync(MAIN, desk.path('node_modules/.bin/baton'));
}

test("the tutorial's steps print what it says they do", async () => {
  let printed = '';
  let compared = 0;
  for (const { language, code, file } of codeBlocksOf('tutorial.md')) {
    if (file) {
      desk.write({ [file]: code });
      if (file.endsWith('billing/system.md')) await dev.says(/team support: created, published/);
    } else if (language === 'text') {
      expect(printed).toBe(code);
      compared++;
    } else if (code.startsWith('npm install')) {
      linkPackage();
    } else if (code.includes('baton dev')) {
      dev = desk.launch('sh', ['-c', code.replace('URL=...', `URL=${model.url}`)]);
      [, BATON_URL] = await dev.says(/Console: (\S+)\/#key/);
    } else {
      // Only the program is told the address, and only because this test cannot count on the default port.
      printed = await desk.shell(code, code.includes('node ') ? { BATON_URL } : {});
    }
  }
  expect(compared).toBe(3);
});

test("the client's examples run, in the tutorial's workspace", async () => {
  desk.write({
    'agents/assistant/agent.json': { description: 'Helps.', targets: ['proofreader'], tools: ['AskUser'] },
    'examples.mjs': codeBlocksOf('client.md')
      .map(({ code }) => code)
      .join('\n'),
  });
  await dev.says(/agent assistant: updated/);
  const printed = await desk.shell('BATON_KEY=$(npx baton keys create reader) node examples.mjs', { BATON_URL });
  expect(printed).toMatch(
    /^completed Welcome aboard[^]*proofreader is at work[^]*3 turns\n.*Friday.*\ncancelled\n404 /,
  );
  expect(printed.match(/^\S+ assistant$/gm)).toHaveLength(4);
});
