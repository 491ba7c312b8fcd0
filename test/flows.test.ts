// How a flow starts, and what its steps see and report.
import { describe, expect, test } from '@jest/globals';
import type { Route } from '#core/documents';
import { call } from '#models/stand-in';
import { node, on } from './support/flow-simulation.js';
import { broken, echo, report, step } from './support/flows.js';
import { gate } from './support/signals.js';
import { callThenTell, heard, outcomeOf } from './support/tenant.js';
import { useStack } from './support/use-stack.js';

const stack = useStack();
const twoSteps = { nodes: { a: node('a($task)', 'b'), b: node('b($a.output)', '$return') } };
const trigger = (flow: string, params?: object) => call('FlowTrigger', { flow, prompt: 'x', params });

describe('starting', () => {
  test('a run has the flow in its tree and events, and a clean session for each step', async () => {
    const t = await stack.tenant({ agents: { echo: { ...echo, targets: ['f'], flows: '*' } }, flows: { f: twoSteps } });
    const run = await t.run({ flow: 'F', input: 'go' });
    expect(run).toMatchObject({ target: 'f', output: 'b(a(go))', usage: { turns: 2 } });
    const second = t.seen('echo').items[1]!;
    expect([second.system, second.users, second.tools]).toEqual(['You are echo.', ['b(a(go))'], ['FlowReport']]);

    const [flow, ...steps] = await t.client.runs.tree(run.id);
    expect(flow).toMatchObject({ target: 'f', status: 'completed', usage: run.usage });
    const common = { kind: 'step', parent: flow!.id, agent: 'echo', status: 'completed', usage: { turns: 1 } };
    expect(steps).toMatchObject([
      { ...common, node: 'a', prompt: 'a(go)' },
      { ...common, node: 'b', result: { output: 'b(a(go))' } },
    ]);
    expect(steps[0]!.session).not.toBe(steps[1]!.session);
    const eachStep = ['work.started', 'message', 'message', 'work.ended'];
    const types = ['run.started', 'work.started', ...eachStep, ...eachStep, 'work.ended', 'run.ended'];
    expect((await t.events(run)).map(({ type }) => type)).toEqual(types);
    expect(await t.client.sessions.list().all()).toEqual([]);
  });

  test('FlowTrigger runs only listed, published flows, in the background', async () => {
    const reply = callThenTell(trigger('one'), trigger('two'), trigger('draft'));
    const t = await stack.tenant({
      agents: { echo, some: { flows: ['ONE'], reply }, every: { flows: ['*'], reply }, none: { reply } },
      flows: { one: twoSteps, two: twoSteps },
    });
    await t.define({ flows: { draft: twoSteps } }, { publish: false });
    const [some, every, none] = await Promise.all(
      ['some', 'every', 'none'].map(async (agent) => heard(await t.run({ agent, input: 'go' }))),
    );
    expect(some!.results.map(outcomeOf)).toEqual(['started', 'flow_not_allowed', 'flow_not_allowed']);
    const result = { id: some!.results[0].id, target: 'one', output: 'b(a(x))', usage: { turns: 2 } };
    expect(some!.received).toMatchObject([result]);
    expect(every!.results.map(outcomeOf)).toEqual(['started', 'started', 'unknown_target']);
    expect(every!.received).toHaveLength(2);
    expect(none!.results.map(outcomeOf)).toEqual(Array(3).fill('tool_not_allowed'));
  });

  test('a blocking delegation gives its output or its failure', async () => {
    const both = (tool: string, more?: object) =>
      callThenTell(...['good', 'bad'].map((agent) => call(tool, { agent, prompt: 'x', ...more })));
    const targets = ['good', 'bad'];
    const t = await stack.tenant({
      agents: {
        echo,
        boss: { targets, reply: both('delegate') },
        root: { root: true, targets, reply: both('Delegate', { wait: true }) },
      },
      flows: { good: twoSteps, bad: { agents: { broken }, nodes: { a: step('broken', '$task', '$return') } } },
    });
    for (const agent of ['boss', 'root']) {
      expect(heard(await t.run({ agent, input: 'go' })).results).toMatchObject([
        { status: 'completed', target: 'good', output: 'b(a(x))' },
        { status: 'failed', error: { code: 'model_error', message: expect.stringMatching(/"a".*No such model/) } },
      ]);
    }
  });

  test('params are checked before anything runs, and inserted text stays text', async () => {
    const params = {
      depth: { type: 'int', default: 2, max: 5 },
      note: { type: 'string' },
      loud: { type: 'bool', default: false },
    } as const;
    const t = await stack.tenant({
      agents: {
        echo,
        boss: {
          flows: '*',
          reply: callThenTell(trigger('f', { note: 'n', depth: 6 }), trigger('f', { note: 'n', loud: true })),
        },
      },
      flows: {
        f: {
          params,
          nodes: { a: node('$task|$params.note|$params.depth|$params.loud', 'b'), b: node('$a.output', '$return') },
        },
      },
    });
    for (const given of [{}, { note: 1 }, { note: '', depth: 1.5 }, { note: '', dept: 1 }]) {
      await expect(t.start({ flow: 'f', input: 'x', params: given as never })).rejects.toMatchObject({ status: 400 });
    }
    expect(t.seen('echo').count).toBe(0);
    const { output } = await t.run({
      flow: 'f',
      input: '$params.depth $& {{item}}',
      params: { note: '$task', depth: 0 },
    });
    expect(output).toBe('$params.depth $& {{item}}|$task|0|false');
    const { results, received } = heard(await t.run({ agent: 'boss', input: 'go' }));
    expect([results.map(outcomeOf), received[0].output]).toEqual([['invalid_arguments', 'started'], 'x|n|2|true']);
  });

  test('a flow that could not run is refused when it is saved', async () => {
    const t = await stack.tenant({ agents: { echo } });
    const saving = (nodes: object) => t.define({ flows: { f: { nodes: nodes as never } } });
    await expect(saving({ a: node('$params.x', 'nowhere') })).rejects.toThrow(/no node "nowhere"[^]*no param "x"/);
    await expect(saving({ a: node('', 'a') })).rejects.toThrow(/cannot return/);
  });
});

describe("a step's agent", () => {
  test("is the flow's own before a standalone one, and stays as it was when the run began", async () => {
    const release = gate<string>();
    const nodes = { a: step('first', '', 'b'), b: step('twin', '$a.output', '$return') };
    const t = await stack.tenant({ agents: { first: { reply: () => release }, twin: {} } });
    const own = (system: string) => ({ f: { nodes, agents: { twin: { system, reply: (r: any) => r.system } } } });
    const run = await (await t.define({ flows: own('Old.') })).start({ flow: 'f', input: 'go' });
    await t.seen('first').nth(1);
    await t.define({ flows: own('New.') });
    release.open('x');
    expect((await t.wait(run)).output).toBe('Old.');
    expect((await t.run({ flow: 'f', input: 'go' })).output).toBe('New.');
  });

  test('has to be published and permitted at the moment of the step', async () => {
    const release = gate<string>();
    const t = await stack.tenant({
      agents: { echo, first: { reply: () => release } },
      flows: { f: { nodes: { a: step('first', '$task', 'b'), b: node('$a.output', '$return') } } },
    });
    const bob = await t.as('bob');
    const running = bob.run({ flow: 'f', input: 'go' });
    await t.seen('first').nth(1);
    await t.client.request('PUT', '/v1/agents/echo/permissions', { body: { use: ['user:eve'] } });
    release.open('x');
    const { id, error } = await running;
    expect(error?.code).toBe('permission_denied');
    expect((await bob.runs.tree(id)).at(-1)).toMatchObject({ node: 'b', status: 'failed' });

    await t.client.agents.unpublish('echo');
    expect((await t.client.run({ flow: 'f', input: 'go' })).error?.code).toBe('unknown_target');
    expect(t.seen('echo').count).toBe(0);
    expect((await t.run({ flow: 'f', input: 'go', mode: 'debug' })).output).toBe('x');
  });
});

describe('FlowReport', () => {
  test('is refused until it is whole, and then ends the step with no further model call', async () => {
    const tries = [
      report({ verdict: 'passable', slots: { title: 'T' } }),
      report({ verdict: 'pass' }),
      [report({ output: 'O', verdict: 'Pass', slots: { title: 'T' } }), call('save')],
    ];
    const t = await stack.tenant({
      agents: { echo, judge: { tools: ['save'], reply: ({ turn }) => tries[turn]! } },
      flows: {
        f: {
          nodes: {
            a: step('judge', '$task', on('a', { pass: 'b', fail: 'c' })),
            b: node('$a.output $a.verdict $a.slots.title $c.output', '$return'),
            c: node('', '$return'),
          },
        },
      },
    });
    expect((await t.run({ flow: 'f', input: 'go' })).output).toBe('O Pass T (c has not run)');
    const refusals = t.seen('judge').items.flatMap(({ results }) => results.map(({ error }) => error.message));
    expect(refusals).toEqual([
      expect.stringMatching(/"passable".*"pass", "fail"/),
      expect.stringMatching(/slots.title is missing/),
    ]);
    expect(t.toolCalls.count).toBe(1);
  });

  const judged = async (answers: string[], fallback?: Route) => {
    const t = await stack.tenant({
      agents: { echo, judge: { reply: ({ turn }) => answers[turn]! } },
      flows: {
        f: {
          nodes: {
            a: step('judge', '$task', on('a', { pass: 'yes' }, fallback)),
            yes: node('yes', '$return'),
            no: node('no', '$return'),
          },
        },
      },
    });
    const { output, error } = await t.client.run({ flow: 'f', input: 'go' });
    return [output ?? error?.code, t.seen('judge').count];
  };

  test.each<[string[], Route | undefined, string]>([
    [['{"verdict": "PASS"}'], undefined, 'yes'],
    [['Looks fine.\n**Verdict:** pass.'], undefined, 'yes'],
    [['verdict: do not pass'], 'no', 'no'],
    [['I would pass it.', 'verdict: pass'], undefined, 'yes'],
    [['I would pass it.', 'As I said: pass.'], 'no', 'no'],
    [['I would pass it.', 'As I said: pass.'], undefined, 'no_verdict'],
  ])('may be left out: %j with the default %s gives %s', async (answers, fallback, outcome) => {
    expect(await judged(answers, fallback)).toEqual([outcome, answers.length]);
  });
});

describe('an approval in a step', () => {
  const payer = {
    tools: ['pay'],
    approve: ['pay'],
    reply: ({ turn, results }: any) => (turn ? (results[0].error?.code ?? 'paid') : call('pay')),
  };
  const relay =
    (first: ReturnType<typeof call>) =>
    ({ turn, results, inbox }: any) =>
      turn ? ((inbox[0] ?? results[0]).output ?? 'Waiting.') : first;
  const workspace = {
    agents: {
      triggers: { flows: ['f'], reply: relay(trigger('f')) },
      delegates: { targets: ['f'], reply: relay(call('delegate', { agent: 'f', prompt: 'x' })) },
      root: { root: true, reply: relay(call('Delegate', { agent: 'triggers', prompt: 'x' })) },
    },
    flows: { f: { agents: { payer }, nodes: { a: step('payer', '$task', '$return') } } },
  };

  test.each([{ flow: 'f' }, { agent: 'triggers' }])('waits for the user in a run of %j', async (target) => {
    const t = await stack.tenant(workspace);
    const run = await t.client.run({ ...target, input: 'go' });
    expect([run.requests, t.toolCalls.count]).toMatchObject([[{ type: 'approval', tool: 'pay', agent: 'payer' }], 0]);
    await t.client.runs.answer(run.requests[0]!, { approved: true });
    expect([(await t.wait(run)).output, t.toolCalls.count]).toEqual(['paid', 1]);
  });

  test.each(['delegates', 'root'])('is refused under a blocking delegation or a worker (%s)', async (agent) => {
    const t = await stack.tenant(workspace);
    expect([(await t.run({ agent, input: 'go' })).output, t.toolCalls.count]).toEqual(['needs_approval', 0]);
  });
});
