import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { briefingOf } from './briefing.js';
import { planCall, planCalls } from './calls/plan.js';
import { BUILT_IN_TOOLS } from './calls/policy.js';
import { Catalog } from './catalog.js';
import type { ToolCall } from './chat.js';
import type { AgentDocument } from './documents.js';
import type { AgentRole, AgentSession } from './sessions.js';

const ROLES: AgentRole[] = ['conversation', 'member', 'background', 'persistent', 'subtask', 'blocking', 'step', 'ask'];
const HAND_OFFS = ['delegate', 'Delegate', 'SubTask', 'Mail', 'FlowTrigger', 'AskUser'];
const EVERYTHING = { targets: ['helper'], flows: '*' as const, tools: '*' as const };

function callerOf(role: AgentRole, fields: Partial<AgentDocument>, face?: AgentRole) {
  const catalog = new Catalog([
    { kind: 'agent', name: 'self', document: { description: 'd', ...fields } },
    { kind: 'agent', name: 'helper', document: { description: 'd' } },
    { kind: 'flow', name: 'line', document: { entry: 'a', nodes: { a: { agent: 'helper', onComplete: '$return' } } } },
  ]);
  const session: AgentSession = { role, face, agent: { name: 'self' }, user: 'ada', mode: 'release' };
  const agent = catalog.agent(session.agent)!;
  const run = { tenant: 't', user: 'ada', roles: [], target: 'self', agent: 'self', mode: session.mode };
  return { session, agent, catalog, run, permissions: new Map(), briefing: briefingOf(catalog, session, agent, []) };
}

const offered = (caller: ReturnType<typeof callerOf>) => caller.briefing.tools.map((tool) => tool.function.name);
const toolCall = (name: string, args: unknown): ToolCall => ({
  id: 'c',
  type: 'function',
  function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
});

test.each<[AgentRole, Partial<AgentDocument>, string]>([
  ['conversation', {}, ''],
  ['conversation', EVERYTHING, 'delegate Mail FlowTrigger AskUser'],
  ['conversation', { targets: ['unpublished'] }, ''],
  ['conversation', { root: true }, 'Delegate Mail'],
  ['conversation', { root: true, ...EVERYTHING }, 'Delegate Mail FlowTrigger AskUser'],
  ['member', {}, 'SubTask Mail'],
  ['member', { root: true, ...EVERYTHING }, 'delegate SubTask Mail FlowTrigger AskUser'],
  ['background', {}, ''],
  ['background', { root: true }, 'Mail'],
  ['background', EVERYTHING, 'Mail FlowTrigger'],
  ['persistent', {}, 'Mail'],
  ['subtask', EVERYTHING, 'FlowTrigger'],
  ['blocking', { root: true, ...EVERYTHING }, ''],
  ['step', { root: true, ...EVERYTHING }, ''],
])('a %s of %j is offered: %s', (role, fields, expected) => {
  expect(
    offered(callerOf(role, fields))
      .filter((name) => HAND_OFFS.includes(name))
      .join(' '),
  ).toBe(expected);
});

const fields = fc.record(
  {
    root: fc.boolean(),
    targets: fc.subarray(['helper', 'line']),
    flows: fc.subarray(['line']),
    tools: fc.subarray(['Mail', 'AskUser']),
  },
  { requiredKeys: [] },
);

test('a fork is shown what its source is shown, and may do no more than its own role', () => {
  const property = fc.property(fields, fc.constantFrom(...ROLES), fc.constantFrom(...ROLES), (document, role, face) => {
    const [fork, source, plain] = [callerOf(role, document, face), callerOf(face, document), callerOf(role, document)];
    expect([fork.briefing.system, fork.briefing.tools]).toEqual([source.briefing.system, source.briefing.tools]);
    for (const tool of HAND_OFFS) if (fork.briefing.allowed.has(tool as any)) expect(offered(plain)).toContain(tool);
  });
  fc.assert(property, { seed: 1 });
});

test('whatever a model calls gets a plan, and a tool that it lacks is refused', () => {
  const argument = fc.constantFrom(
    'prompt',
    'agent',
    'flow',
    'params',
    'address',
    'message',
    'action',
    'id',
    'constructor',
  );
  const args = fc.oneof(
    fc.string(),
    fc.jsonValue(),
    fc.dictionary(argument, fc.oneof(fc.constantFrom('helper', 'line'), fc.jsonValue())),
  );
  const name = fc.constantFrom(...BUILT_IN_TOOLS, 'toString', '__proto__', '');
  const property = fc.property(fields, fc.constantFrom(...ROLES), name, args, (document, role, tool, given) => {
    const caller = callerOf(role, document);
    const plan = planCall(caller, toolCall(tool, given));
    const code = plan.type === 'result' ? (plan.result as any).error?.code : undefined;
    if (!offered(caller).includes(tool)) expect(code).toBe('tool_not_allowed');
    else if (role !== 'ask') expect(code).not.toBe('tool_not_allowed');
  });
  fc.assert(property, { seed: 2, numRuns: 500 });
});

test('a turn with too many calls runs none of them', () => {
  const caller = callerOf('conversation', EVERYTHING);
  const typesOf = (count: number) =>
    new Set(
      planCalls(caller, Array(count).fill(toolCall('delegate', { agent: 'helper', prompt: 'p' }))).map(
        ({ type }) => type,
      ),
    );
  expect([typesOf(128), typesOf(129)]).toEqual([new Set(['handOff']), new Set(['result'])]);
});
