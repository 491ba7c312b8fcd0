// Loops, branches, failures and stops.
import { describe, expect, test } from '@jest/globals';
import type { FlowNodeDocument, Route } from '#core/documents';
import { call, httpError } from '#models/stand-in';
import { each, node, on } from './support/flow-simulation.js';
import { broken, echo, lister, report, silent, step } from './support/flows.js';
import { gate, never, range } from './support/signals.js';
import { callThenTell, heard, type TestTenant, type Workspace } from './support/tenant.js';
import { useStack } from './support/use-stack.js';

const stack = useStack();
const withFlow = (flow: NonNullable<Workspace['flows']>[string], agents?: Workspace['agents']) =>
  stack.tenant({ agents: { echo, lister, broken, silent, ...agents }, flows: { f: flow } });
const run = (t: TestTenant, input = 'go') => t.client.run({ flow: 'f', input });
const inputsOf = (t: TestTenant, agent: string) => t.seen(agent).items.map(({ prompt }) => prompt);

describe('switches and loops', () => {
  const reviewed = (passes: string) =>
    withFlow(
      {
        maxLoop: 3,
        nodes: {
          write: step('writer', '$review.output', 'review'),
          review: step('judge', '$write.output', on('review', { pass: 'ship', revise: 'write' })),
          ship: node('$write.output', '$return'),
        },
      },
      {
        writer: { reply: ({ prompt }) => `${Number(prompt) + 1 || 1}` },
        judge: { reply: ({ prompt }) => report({ output: prompt, verdict: prompt === passes ? 'pass' : 'revise' }) },
      },
    );

  test("a loop sees each node's latest visit, and may go round up to maxLoop", async () => {
    const t = await reviewed('3');
    expect((await run(t)).output).toBe('3');
    expect(inputsOf(t, 'writer')).toEqual(['(review has not run)', '1', '2']);
    expect(t.seen('writer').items.map(({ turn }) => turn)).toEqual([0, 0, 0]);
    expect((await run(await reviewed('4'))).error?.code).toBe('loop_limit');
  });

  test('a switch on a slot leads to any kind of route', async () => {
    const bySize: Route = { switch: '$sort.slots.size', cases: { big: { parallel: ['x', 'y'] } }, default: '$return' };
    const t = await withFlow(
      { nodes: { sort: step('sorter', '$task', bySize), x: node('X', '$return'), y: node('Y', '$return') } },
      { sorter: { reply: ({ prompt }) => report({ slots: { size: prompt } }) } },
    );
    expect([(await run(t, 'BIG')).output, (await run(t, 'bigger')).output]).toEqual(['X\n\nY', 'reported']);
  });
});

describe('branches', () => {
  test('of different lengths run side by side, and meet once in each round', async () => {
    const t: TestTenant = await withFlow(
      {
        nodes: {
          start: node('s', { parallel: ['short', 'long'] }),
          short: step('waiter', 'S', 'join'),
          long: node('L', 'longer'),
          longer: step('last', '$long.output', 'join'),
          join: step('judge', '$short.output+$longer.output', on('join', { again: 'start', done: '$return' })),
        },
      },
      {
        waiter: {
          reply: () =>
            t
              .seen('last')
              .nth(t.seen('waiter').count)
              .then(() => 'S'),
        },
        last: echo,
        judge: { reply: () => report({ verdict: t.seen('judge').count < 2 ? 'again' : 'done' }) },
      },
    );
    expect((await run(t)).status).toBe('completed');
    expect(inputsOf(t, 'judge')).toEqual(['S+L', 'S+L']);
  });

  const gathering = (agent: string, route = each('dig')) => ({
    list: step('lister', '$task', route),
    dig: step(agent, '{{index}}/{{len}} {{item}}', 'join'),
    join: node('<$dig.all.output><$dig.all.slots.tag>', '$return'),
  });

  test('of a fan-out run maxFanout at a time, and are gathered in item order', async () => {
    const releases = range(4).map(() => gate());
    const t = await withFlow(
      { maxFanout: 2, nodes: gathering('digger') },
      {
        digger: {
          reply: ({ prompt }) =>
            releases[parseInt(prompt) - 1]!.then(() => report({ output: prompt, slots: { tag: prompt.at(-1) } })),
        },
      },
    );
    const { id } = await t.start({ flow: 'f', input: 'a b c d' });
    for (const item of [2, 3, 4]) {
      await t.seen('digger').nth(item);
      const running = (await t.client.runs.tree(id)).filter(({ node, status }) => node && status === 'running');
      expect(running.map((piece) => piece.item)).toEqual([1, item]);
      releases[item - 1]!.open();
    }
    releases[0]!.open();
    expect((await t.wait({ id })).output).toBe('<1/4 a\n\n2/4 b\n\n3/4 c\n\n4/4 d><a\n\nb\n\nc\n\nd>');
    expect(t.seen('echo').count).toBe(1);
  });

  test('meet even if the list is empty', async () => {
    expect((await run(await withFlow({ nodes: gathering('silent') }), '-')).output).toBe('<><>');
  });

  test.each<Route>([each('dig', 'collect'), { parallel: { slots: 'items', template: 'dig', onFail: 'collect' } }])(
    'leave a note in place of a failure under %j',
    async (route) => {
      const reply = ({ prompt }: any) =>
        prompt.endsWith('b') ? httpError(400, 'Not b.') : report({ slots: { tag: 't' } });
      const t = await withFlow({ nodes: gathering('digger', route) }, { digger: { reply } });
      expect((await run(t, 'a b c')).output).toMatch(
        /^<reported\n\n\[model_error\] Step "dig" \(item 2\) failed: .*Not b\..*\n\nreported></,
      );
    },
  );

  const failsOnceSilentRuns = (tenant: () => TestTenant) => ({
    reply: () => tenant().seen('silent').nth(1).then(broken.reply),
  });

  test('are stopped when one fails, and those that wait never start', async () => {
    const t: TestTenant = await withFlow(
      {
        maxFanout: 2,
        nodes: {
          start: node('', { parallel: ['bad', 'slow', 'late'] }),
          bad: step('failing', 'x', '$return'),
          slow: step('silent', 'x', '$return'),
          late: step('lister', 'x', '$return'),
        },
      },
      { failing: failsOnceSilentRuns(() => t) },
    );
    const { id, error } = await run(t);
    expect(error?.code).toBe('model_error');
    await t.seen('silent').items[0]!.aborted;
    const steps = (await t.client.runs.tree(id)).slice(2).map(({ node, status }) => `${node} ${status}`);
    expect(steps).toEqual(['bad failed', 'slow cancelled']);
  });

  test('that abort inside a collected branch stop only their own siblings', async () => {
    const t: TestTenant = await withFlow(
      {
        nodes: {
          start: node('', { parallel: ['inner', 'other'], onFail: 'collect' }),
          inner: node('x', { parallel: ['bad', 'slow'] }),
          bad: step('failing', 'x', 'innerJoin'),
          slow: step('silent', 'x', 'innerJoin'),
          innerJoin: node('x', 'join'),
          other: step('patient', 'x', 'join'),
          join: node('$other.output $innerJoin.output', '$return'),
        },
      },
      {
        failing: failsOnceSilentRuns(() => t),
        patient: {
          reply: () =>
            t
              .seen('silent')
              .nth(1)
              .then(({ aborted }) => aborted)
              .then(() => 'Survived.'),
        },
      },
    );
    expect((await run(t)).output).toMatch(/^Survived. \[model_error\] Step "bad" failed/);
  });
});

test.each<[Partial<FlowNodeDocument>, string, number]>([
  [{}, 'model_error', 1],
  [{ onError: 'resume' }, '<>', 1],
  [{ onError: 'restart', maxRetries: 1 }, 'model_error', 2],
  [{ onError: 'restart', maxRetries: 5 }, '<At last.>', 3],
])('a step that fails twice under %j gives %s', async (onError, outcome, calls) => {
  const t: TestTenant = await withFlow(
    { nodes: { a: step('flaky', '$task', 'b', onError), b: node('<$a.output>', '$return') } },
    { flaky: { reply: () => (t.seen('flaky').count < 3 ? broken.reply() : 'At last.') } },
  );
  const { output, error } = await run(t);
  expect([output ?? error?.code, t.seen('flaky').count]).toEqual([outcome, calls]);
});

describe('every branch is stopped, and none restarts,', () => {
  const stubborn = { onError: 'restart', maxRetries: 9 } as const;
  /** Two branches hang in a model call, and one in a tool. */
  const hanging = (boss: NonNullable<Workspace['agents']>[string] = {}) =>
    stack.tenant({
      agents: { echo, silent, user: { tools: ['pay'], reply: () => call('pay') }, boss },
      flows: {
        f: {
          nodes: {
            start: node('x', { parallel: ['a', 'b', 'c'], onFail: 'collect' }),
            a: step('silent', 'x', 'join', stubborn),
            b: step('silent', 'x', 'join', { onError: 'resume' }),
            c: step('user', 'x', 'join', stubborn),
            join: node('x', '$return'),
          },
        },
      },
      onTool: () => never,
    });
  const allHang = (t: TestTenant) =>
    Promise.all([t.seen('silent').nth(1), t.seen('silent').nth(2), t.toolCalls.nth(1)]);
  async function expectStopped(t: TestTenant, { id }: { id: string }) {
    await Promise.all([...t.seen('silent').items, ...t.toolCalls.items].map(({ aborted }) => aborted));
    const steps = (await t.client.runs.tree(id)).filter(({ kind }) => kind === 'step');
    expect(steps.map(({ node, status }) => `${node} ${status}`)).toEqual([
      'start completed',
      'a cancelled',
      'b cancelled',
      'c cancelled',
    ]);
  }

  test('when the run is cancelled', async () => {
    const t = await hanging();
    const started = await t.start({ flow: 'f', input: 'go' });
    await allHang(t);
    expect((await t.client.runs.cancel(started.id)).status).toBe('cancelled');
    await expectStopped(t, started);
  });

  test('when its caller cancels it', async () => {
    const t: TestTenant = await hanging({
      flows: ['f'],
      reply: async ({ turn, results, received }) => {
        if (turn === 0) return call('FlowTrigger', { flow: 'f', prompt: 'x' });
        return turn === 1 ? allHang(t).then(() => call('Cancel', { id: results[0].id })) : (received[0]?.status ?? '');
      },
    });
    const ended = await t.run({ agent: 'boss', input: 'go' });
    expect(ended.output).toBe('cancelled');
    await expectStopped(t, ended);
  });

  test('when the worker that started it fails, though the run goes on', async () => {
    const t: TestTenant = await hanging({
      flows: ['f'],
      reply: ({ turn }) => (turn ? allHang(t).then(broken.reply) : call('FlowTrigger', { flow: 'f', prompt: 'x' })),
    });
    await t.define({
      agents: { root: { root: true, reply: callThenTell(call('Delegate', { agent: 'boss', prompt: 'x' })) } },
    });
    const ended = await t.run({ agent: 'root', input: 'go' });
    expect(heard(ended).received).toMatchObject([{ status: 'failed', target: 'boss' }]);
    await expectStopped(t, ended);
  });

  test('when the delegation times out', async () => {
    const reply = callThenTell(call('delegate', { agent: 'f', prompt: 'x' }));
    const t = await hanging({ targets: ['f'], delegateTimeoutSeconds: 2, reply });
    const ended = await t.run({ agent: 'boss', input: 'go' });
    expect(heard(ended).results).toMatchObject([{ status: 'timeout', target: 'f' }]);
    await expectStopped(t, ended);
  });

  test("when the run's time is up", async () => {
    const t = await hanging();
    const ended = await t.client.run({ flow: 'f', input: 'go', budget: { seconds: 2 } });
    expect(ended.error?.code).toBe('budget_exceeded');
    await expectStopped(t, ended);
  });
});
