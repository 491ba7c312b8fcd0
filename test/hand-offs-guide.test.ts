import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { call, type ScriptedCall, type StandIn, startStandIn } from '#models/stand-in';
import { Desk } from './support/desk.js';
import { filesOfPage, page } from './support/manual.js';

const mail = (delivery: string) => call('Mail', { address: 'stock', message: 'm', delivery });
const twice = (each: ScriptedCall) => [each, each];

/** For each command of the page: what a model would call, and what then comes back to it. */
const EXAMPLES: [ScriptedCall[], string][] = [
  [twice(call('delegate', { agent: 'translator', prompt: 'p' })), 'completed completed'],
  [[call('Delegate', { agent: 'translator', prompt: 'p' })], 'started completed'],
  [twice(call('SubTask', { prompt: 'p' })), 'started started completed completed'],
  [[mail('immediate')], 'delivered'],
  [[mail('queue')], 'queued completed'],
  [[mail('ask')], 'completed'],
  [[call('FlowTrigger', { flow: 'round-trip', prompt: 'p' })], 'started completed'],
];
const commands = [...page('hand-offs.md').matchAll(/^baton run (\S+) "(.*)"$/gm)].map(([, name, input]) => [
  name!,
  input!,
]);

const desk = new Desk();
let model: StandIn;

beforeAll(async () => {
  model = await startStandIn(({ body, last }) => {
    const example = commands.findIndex(([, input]) => input === last);
    if (example >= 0) return EXAMPLES[example]![0];
    const start = body.messages.findLastIndex(({ content }) => commands.some(([, input]) => input === content));
    const replies = start < 0 ? [] : body.messages.slice(start + 1).filter(({ role }) => role !== 'assistant');
    return replies.map(({ content }) => JSON.parse(content!).status).join(' ') || 'done';
  });
  desk.write(filesOfPage('hand-offs.md'));
  await desk.start(['dev'], { OPENAI_BASE_URL: model.url, BATON_MODEL: 'm' }).says(/Console: /);
});
afterAll(() => Promise.all([desk.clear(), model.close()]));

test('each example of the guide makes its hand-off', async () => {
  const printed = [];
  for (const command of commands) printed.push((await desk.baton(['run', ...command])).stdout.trim());
  expect(printed).toEqual(EXAMPLES.map(([, heard]) => heard));
  expect(model.faults).toEqual([]);
});
