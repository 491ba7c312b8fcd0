import { describe, expect, test } from '@jest/globals';
import type { BatonClient } from '#client/index';
import type { Run } from '#core/api/runs';
import { call, type ScriptedCall } from '#models/stand-in';
import { eventually, gate, range } from './support/signals.js';
import { callThenTell, heard, outcomeOf, type TestTenant } from './support/tenant.js';
import { useOwnStacks, useStack } from './support/use-stack.js';

const ASK = call('AskUser', { question: 'Which colour?' });
const PAY = call('pay', { sum: 5 });
const CAREFUL = { tools: ['AskUser', 'pay', 'lookup'], approve: ['pay'] };

const waitingFor = (client: BatonClient) => client.runs.requests().all();
const endOf = (t: TestTenant, run: Run) =>
  eventually(
    () => t.wait(run),
    ({ endedAt }) => endedAt,
  );

describe('with two slots', () => {
  const stack = useStack({ env: { BATON_CONCURRENCY: '2' } });

  test('a question waits for its user alone, holds no slot, and takes one answer', async () => {
    const t = await stack.tenant({ agents: { a: { ...CAREFUL, reply: callThenTell(ASK) } } });
    const [bo, cy] = [await t.as('bo'), await t.as('cy')];
    const runs = await Promise.all(range(5).map(() => bo.run({ agent: 'a', input: 'Go' })));
    const question = runs[0]!.requests[0]!;
    expect(question).toMatchObject({ type: 'question', question: 'Which colour?', agent: 'a', user: 'bo' });
    expect([(await waitingFor(bo)).length, await waitingFor(cy)]).toEqual([5, []]);

    await expect(cy.runs.answer(question, { answer: 'Red' })).rejects.toMatchObject({ status: 404 });
    await expect(t.client.runs.answer(question, { answer: 'Red' })).rejects.toMatchObject({ status: 403 });
    await expect(bo.runs.answer(question, { approved: true })).rejects.toMatchObject({ status: 400 });
    await bo.runs.answer(question, { answer: 'Blue' });
    await expect(bo.runs.answer(question, { answer: 'Red' })).rejects.toMatchObject({ status: 404 });
    expect(heard(await t.wait(runs[0]!)).results).toEqual([{ status: 'completed', answer: 'Blue' }]);
    expect(await waitingFor(bo)).toHaveLength(4);
  });

  test('each call is approved or denied by itself, and runs as it was shown', async () => {
    const calls = [PAY, call('pay', { sum: 500 }), call('lookup'), call('pay', '{"sum":')];
    const t = await stack.tenant({ agents: { a: { ...CAREFUL, reply: callThenTell(...calls) } } });
    const run = await t.client.run({ agent: 'a', input: 'Go' });
    const requestFor = (sum: number) => run.requests.find((each: any) => each.arguments.sum === sum)!;
    expect(run.requests).toMatchObject(Array(2).fill({ type: 'approval', tool: 'pay', approvers: ['user:ada'] }));
    expect((await t.toolCalls.nth(1)).name).toBe('lookup');

    await t.client.runs.answer(requestFor(5), { approved: true });
    expect((await t.toolCalls.nth(2)).args).toEqual({ sum: 5 });
    await t.client.runs.answer(requestFor(500), { approved: false, reason: 'Too dear' });
    expect(heard(await t.wait(run)).results).toMatchObject([
      { sum: 5 },
      { error: { code: 'not_approved', message: expect.stringContaining('Too dear') } },
      {},
      { error: { code: 'invalid_arguments' } },
    ]);
    expect(t.toolCalls.count).toBe(2);
  });

  test('an approved call does not wait for a slow one of its turn', async () => {
    const paid = gate();
    const t = await stack.tenant({
      agents: { a: { ...CAREFUL, reply: callThenTell(call('lookup'), PAY) } },
      onTool: ({ name }) => (name === 'pay' ? paid.open() : paid),
    });
    const run = await t.client.run({ agent: 'a', input: 'Go' });
    await t.client.runs.answer(run.requests[0]!, { approved: true });
    expect((await t.wait(run)).status).toBe('completed');
  });

  test('only approvers may approve, and of two answers at once one counts', async () => {
    const t = await stack.tenant({ agents: { a: { ...CAREFUL, approvers: ['role:cfo'], reply: callThenTell(PAY) } } });
    const [bo, cy, di] = [await t.as('bo'), await t.as('cy', ['cfo']), await t.as('di', ['cfo'])];
    const stranger = await (await stack.tenant()).as('cy', ['cfo']);
    const run = await bo.run({ agent: 'a', input: 'Go' });
    const approval = run.requests[0]!;
    expect(await Promise.all([bo, cy, stranger].map(waitingFor))).toEqual([[], [approval], []]);
    await expect(bo.runs.answer(approval, { approved: true })).rejects.toMatchObject({ status: 403 });
    await expect(stranger.runs.answer(approval, { approved: true })).rejects.toMatchObject({ status: 404 });
    await expect(cy.runs.get(run.id)).rejects.toMatchObject({ status: 404 });

    const answers = await Promise.allSettled([cy, di].map((each) => each.runs.answer(approval, { approved: true })));
    expect(answers.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    expect((await t.events(run)).filter(({ type }) => type === 'request.closed')).toMatchObject([
      { data: { outcome: 'approved', by: expect.stringMatching(/cy|di/) } },
    ]);
    expect(t.toolCalls.items).toMatchObject([{ user: 'bo' }]);
  });

  test('a cancel closes the requests, and the call never runs', async () => {
    const t = await stack.tenant({ agents: { a: { ...CAREFUL, reply: callThenTell(PAY) } } });
    const { id, session, requests } = await t.client.run({ agent: 'a', input: 'Go' });
    expect(await t.client.runs.cancel(id)).toMatchObject({ status: 'cancelled', requests: [] });
    await expect(t.client.runs.answer(requests[0]!, { approved: true })).rejects.toMatchObject({ status: 404 });
    expect(heard(await t.run({ session, input: 'Well?' })).results.map(outcomeOf)).toEqual(['cancelled']);
    expect([await waitingFor(t.client), t.toolCalls.count]).toEqual([[], 0]);
  });

  test('a member that was mailed asks the user of the run, and reads later mail after the answer', async () => {
    const t = await stack.tenant({
      agents: { boss: { tools: ['Mail'], reply: callThenTell(call('Mail', { address: 'crew', message: 'Paint' })) } },
      teams: { crew: { agents: { painter: { ...CAREFUL, reply: callThenTell(ASK) } } } },
    });
    const run = await t.client.run({ agent: 'boss', input: 'Go' });
    expect(run.requests).toMatchObject([{ type: 'question', agent: 'painter', user: 'ada' }]);
    await t.start({ to: 'crew', input: 'Hurry' });
    await eventually(async () => (await t.client.sessions.get(run.requests[0]!.session)).unread);
    await t.client.runs.answer(run.requests[0]!, { answer: 'Blue' });
    expect(await t.seen('painter').nth(2)).toMatchObject({ results: [{ answer: 'Blue' }], last: 'Hurry' });
  });

  test('a hand-off can need approval too', async () => {
    const reply = callThenTell(call('delegate', { agent: 'w', prompt: 'it' }));
    const t = await stack.tenant({ agents: { w: {}, a: { targets: ['w'], approve: ['delegate'], reply } } });
    const run = await t.client.run({ agent: 'a', input: 'Go' });
    expect(t.seen('w').count).toBe(0);
    await t.client.runs.answer(run.requests[0]!, { approved: true });
    expect(heard(await t.wait(run)).results).toMatchObject([{ output: 'w did it' }]);
  });

  const FLOW = { nodes: { step: { agent: 'w', input: '$task', onComplete: '$return' } } };
  async function withWorker(start: ScriptedCall) {
    const t = await stack.tenant({ agents: { w: { ...CAREFUL, reply: callThenTell(ASK, PAY) } }, flows: { f: FLOW } });
    return t.define({
      agents: { boss: { root: true, targets: ['w', 'f'], flows: ['f'], reply: callThenTell(start) } },
    });
  }

  test.each([
    ['a blocking worker', { agent: 'w', wait: true }],
    ['a background worker', { agent: 'w' }],
    ['a persistent worker', { agent: 'w', lifecycle: 'persistent' }],
    ['a step of a flow that a delegation waits for', { agent: 'f', wait: true }],
  ])('%s never reaches the user', async (_, how) => {
    const t = await withWorker(call('Delegate', { prompt: 'Go', ...how }));
    await t.run({ agent: 'boss', input: 'Go' });
    expect((await t.seen('w').nth(2)).results.map(outcomeOf)).toEqual(['tool_not_allowed', 'needs_approval']);
    expect(t.toolCalls.count).toBe(0);
  });

  test('a step of a flow in the background may wait for approval', async () => {
    const t = await withWorker(call('FlowTrigger', { flow: 'f', prompt: 'Go' }));
    const run = await t.client.run({ agent: 'boss', input: 'Go' });
    expect(run.requests).toMatchObject([{ type: 'approval', agent: 'w' }]);
    await t.client.runs.answer(run.requests[0]!, { approved: true });
    expect([(await t.wait(run)).status, t.toolCalls.count]).toEqual(['completed', 1]);
  });
});

describe('on a stack of its own', () => {
  const startStack = useOwnStacks();
  const agents = { a: { ...CAREFUL, reply: callThenTell(ASK, PAY) } };

  test('requests outlive every process, Redis included', async () => {
    const stack = await startStack();
    const t = await stack.tenant({ agents });
    const run = await t.client.run({ agent: 'a', input: 'Go' });
    await Promise.all([stack.process('all').kill(), stack.process('redis').kill()]);
    await stack.startRedis();
    await stack.serve('all');
    expect(new Set(await waitingFor(t.client))).toEqual(new Set(run.requests));
    for (const request of run.requests) {
      await t.client.runs.answer(request, request.type === 'question' ? { answer: 'Blue' } : { approved: true });
    }
    expect(heard(await t.wait(run)).results).toMatchObject([{ answer: 'Blue' }, { sum: 5 }]);
    expect([t.seen('a').count, t.toolCalls.count]).toEqual([2, 1]);
  });

  test('requests that no one answers expire, and the model is told', async () => {
    const stack = await startStack({ settings: { requestHours: 0.5 / 3600 } });
    const t = await stack.tenant({ agents });
    const run = await endOf(t, await t.start({ agent: 'a', input: 'Go' }));
    expect(heard(run).results.map(outcomeOf)).toEqual(['no_answer', 'no_answer']);
    expect([await waitingFor(t.client), t.toolCalls.count]).toEqual([[], 0]);
  });
});
