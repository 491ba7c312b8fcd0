// The agents of the mixed load. Each is told `do:LABEL`, hands parts on under longer labels, and answers `done:LABEL`.
import { setTimeout as sleep } from 'node:timers/promises';
import { call, chunk, httpError, rawChunks, type Script, type ScriptedReply } from '#models/stand-in';
import type { Workspace } from '../support/tenant.js';
import { type Audit, marksIn } from './audit.js';
import type { Random } from './random.js';

export const ASK_SECONDS = 1;

const MODEL_FAULT_SHARE = 0.01;
const LONGEST_WORK_MS = 40;

type Act = (label: string, results: any[]) => ScriptedReply | Promise<ScriptedReply>;

const labelsIn = (texts: unknown[]) =>
  texts.flatMap(marksIn).flatMap((mark) => (mark.startsWith('do:') ? [mark.slice('do:'.length)] : []));

/** Takes one act for each turn since the latest input, and then answers. It goes by the transcript alone. */
function acts(...steps: Act[]): Script {
  return async ({ body: { messages }, users, results }) => {
    const label = labelsIn(users).at(-1);
    if (!label) return 'noted';
    if (label.endsWith('-late')) await sleep(ASK_SECONDS * 1000);
    const input = messages.findLastIndex(({ role, content }) => role === 'user' && labelsIn([content]).length > 0);
    const step = steps[messages.slice(input).filter(({ role }) => role === 'assistant').length];
    return step && !/-(clone|ask|late)$/.test(label) ? step(label, results) : `done:${label}`;
  };
}

const hand = (tool: string, label: string, more: object = {}) => call(tool, { prompt: `do:${label}`, ...more });
const mail = (address: string, message: string, delivery: string) => call('Mail', { address, message, delivery });
const clerk = { tools: ['pay', 'save'], reply: acts((label) => [call('pay', { label }), call('save', { label })]) };

const agents = {
  clerk,
  sleeper: { reply: ({ aborted }) => aborted.then(() => 'too late') },
  boss: {
    targets: ['clerk'],
    reply: acts((label) => ['a', 'b'].map((part) => hand('delegate', `${label}-${part}`, { agent: 'clerk' }))),
  },
  root: {
    root: true,
    reply: acts((label) => [
      hand('Delegate', `${label}-a`, { agent: 'clerk' }),
      hand('Delegate', `${label}-b`, { agent: 'clerk', wait: true }),
      hand('Delegate', `${label}-clone`, { fork: true }),
    ]),
  },
  keeper: {
    root: true,
    reply: acts(
      (label) => hand('Delegate', `${label}-a`, { agent: 'clerk', lifecycle: 'persistent' }),
      (label, [{ address }]) => mail(address, `do:${label}-b`, 'queue'),
    ),
  },
  starter: {
    flows: ['pipeline'],
    targets: ['pipeline'],
    reply: acts((label) => [
      hand('FlowTrigger', `${label}-a`, { flow: 'pipeline' }),
      hand('delegate', `${label}-b`, { agent: 'pipeline' }),
    ]),
  },
  careful: {
    tools: ['pay', 'AskUser'],
    approve: ['pay'],
    reply: acts((label) => [call('pay', { label }), call('AskUser', { question: `do:${label}-q` })]),
  },
  patient: { targets: ['sleeper'], reply: acts((label) => hand('delegate', `${label}-a`, { agent: 'sleeper' })) },
  hasty: {
    targets: ['sleeper'],
    delegateTimeoutSeconds: 1,
    reply: acts(
      (label) => hand('delegate', `${label}-a`, { agent: 'sleeper' }),
      (_, [{ status }]) => status,
    ),
  },
  fickle: {
    root: true,
    reply: acts(
      (label) => hand('Delegate', `${label}-a`, { agent: 'sleeper' }),
      (_, [{ id }]) => call('Cancel', { id }),
    ),
  },
  doomed: {
    root: true,
    reply: acts(
      (label) => hand('Delegate', `${label}-a`, { agent: 'sleeper' }),
      () => httpError(400),
    ),
  },
};

const members = {
  lead: {
    reply: acts((label) => [
      mail('aide', `note:${label}-first`, 'immediate'),
      mail('aide', `note:${label}-second`, 'immediate'),
      mail('aide', `do:${label}-a`, 'queue'),
      mail('aide', `do:${label}-ask`, 'ask'),
      mail('aide', `do:${label}-late`, 'ask'),
      hand('SubTask', `${label}-clone`),
      call('Memory', { action: 'write', key: label, value: 'kept' }),
      call('Memory', { action: 'delete', key: label }),
    ]),
  },
  aide: clerk,
};

const steps = {
  planner: {
    reply: acts((label) => call('FlowReport', { output: 'ok', slots: { items: [`do:${label}-1`, `do:${label}-2`] } })),
  },
  joiner: { reply: acts() },
};

const nodes = {
  plan: {
    agent: 'planner',
    input: '$task',
    outputs: { items: 'array' },
    onComplete: { parallel: { slots: 'items', template: 'work' } },
  },
  work: { agent: 'clerk', input: '{{item}}', onComplete: 'join' },
  join: { agent: 'joiner', input: '$task $work.all.output', onComplete: '$return' },
};

/** Models and tools report to the audit and take a moment. Now and then a model call fails in a way that is retried. */
export function castFor(audit: Audit, random: Random): Workspace {
  const work = () => sleep(random.below(LONGEST_WORK_MS));
  const setbacks = [httpError(503), rawChunks([chunk({ content: 'done:half' })], 'drop')];
  const watched = (group: Record<string, { reply: Script }>) =>
    Object.fromEntries(
      Object.entries(group).map(([name, agent]) => {
        const reply: Script = async (request) => {
          audit.sawRequest(name, request);
          await work();
          return random.next() < MODEL_FAULT_SHARE ? random.pick(setbacks) : agent.reply(request);
        };
        return [name, { ...agent, reply }];
      }),
    );
  return {
    agents: watched(agents),
    teams: { desk: { agents: watched(members) } },
    flows: { pipeline: { agents: watched(steps), nodes } },
    onTool: (toolCall) => {
      audit.sawTool(toolCall);
      return work().then(() => 'ok');
    },
  };
}
