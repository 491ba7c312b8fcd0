import { describe, expect, test } from '@jest/globals';
import { call, httpError, type Script } from '#models/stand-in';
import { gate, never } from './support/signals.js';
import { callThenTell, heard, outcomeOf } from './support/tenant.js';
import { useStack } from './support/use-stack.js';

const stack = useStack();
const Delegate = (args: object) => call('Delegate', { prompt: 'work', ...args });
const root = (reply: Script, more = {}) => ({ root: true, reply, ...more });

describe('Delegate', () => {
  test('each Result wakes the caller as it comes, and the run ends after the last', async () => {
    const slow = gate<string>();
    const t = await stack.tenant({
      agents: {
        chief: root(callThenTell(Delegate({ agent: 'slow' }), Delegate({ agent: 'broken', description: 'Try it' }))),
        slow: { reply: () => slow },
        broken: { reply: () => httpError(400) },
      },
    });
    const run = await t.start({ agent: 'chief', input: 'go' });
    await t.seen('chief').find(({ received }) => received.length === 1);
    expect((await t.client.runs.get(run.id)).status).toBe('running');
    slow.open('at last');
    const { results, received } = heard(await t.wait(run));
    expect(received.map((result) => [result.id, outcomeOf(result)])).toEqual([
      [results[1].id, 'model_error'],
      [results[0].id, 'completed'],
    ]);
    expect((await t.client.runs.tree(run.id))[2]).toMatchObject({ kind: 'background', description: 'Try it' });
  });

  test("a Result never comes between a call and that call's result", async () => {
    const toolMayEnd = gate();
    const t = await stack.tenant({
      agents: { chief: root(callThenTell(Delegate({ agent: 'w' }), call('pay')), { tools: ['pay'] }), w: {} },
      onTool: () => toolMayEnd,
    });
    const run = await t.start({ agent: 'chief', input: 'go' });
    for await (const { type } of t.client.runs.events(run.id)) if (type === 'work.ended') toolMayEnd.open();
    const { body } = await t.seen('chief').nth(2);
    expect(body.messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'tool', 'tool', 'user']);
  });

  test('with targets it reaches only those, and with `wait` it blocks and may name a flow', async () => {
    const t = await stack.tenant({
      agents: {
        chief: root(
          callThenTell(
            Delegate({ agent: 'other' }),
            Delegate({ agent: 'line' }),
            Delegate({ agent: 'line', wait: true }),
            Delegate({ agent: 'w', wait: true }),
          ),
          { targets: ['w', 'line'] },
        ),
        w: {},
        other: {},
      },
      flows: { line: { nodes: { only: { agent: 'w', input: '<$task>', onComplete: '$return' } } } },
    });
    const { results } = heard(await t.run({ agent: 'chief', input: 'go' }));
    expect(results.map((result) => result.output ?? outcomeOf(result))).toEqual([
      'unknown_target',
      'unknown_target',
      'w did <work>',
      'w did work',
    ]);
    expect((await t.seen('chief').nth(1)).tools).not.toContain('delegate');
  });

  test("a fork of another agent has the caller's messages under its own prompt", async () => {
    const t = await stack.tenant({
      agents: {
        chief: root(({ last }) => (last === 'two' ? Delegate({ agent: 'w', fork: true }) : 'noted')),
        w: {},
      },
    });
    const { session } = await t.run({ agent: 'chief', input: 'one' });
    await t.run({ session, input: 'two' });
    const { body } = await t.seen('w').nth(1);
    expect(body.messages.map(({ content }) => content)).toEqual(['You are w.', 'one', 'noted', 'two', 'work']);
  });

  test('a persistent worker gives one Result for each mail, until it is deleted', async () => {
    let address = '';
    const t = await stack.tenant({
      agents: {
        chief: root(({ last, results, received }) => {
          if (last === 'hire') return Delegate({ agent: 'w', lifecycle: 'persistent' });
          if (last === 'write') return ['a', 'b'].map((message) => call('Mail', { address, message }));
          address ||= results[0].address;
          return results[0]?.error?.code ?? String(received.length);
        }),
        w: { reply: () => 'ok' },
      },
    });
    const { session } = await t.run({ agent: 'chief', input: 'hire' });
    expect((await t.run({ session, input: 'write' })).output).toBe('3');
    await t.client.sessions.delete(address.slice(1));
    expect((await t.run({ session, input: 'write' })).output).toBe('recipient_gone');
  });

  test("a caller's failure stops its workers", async () => {
    const t = await stack.tenant({
      agents: {
        chief: root(async ({ turn }) => {
          if (turn === 0) return Delegate({ agent: 'w' });
          await t.seen('w').nth(1);
          return httpError(400);
        }),
        w: { reply: () => never },
      },
    });
    expect((await t.client.run({ agent: 'chief', input: 'go' })).status).toBe('failed');
    await (
      await t.seen('w').nth(1)
    ).aborted;
  });
});

describe('Cancel', () => {
  test("stops the caller's own work, and no one else's", async () => {
    const workId = gate<string>();
    const mayCancel = gate();
    const t = await stack.tenant({
      agents: {
        chief: root(async ({ turn, results, received }) => {
          if (turn === 0) return Delegate({ agent: 'w' });
          if (turn > 1) return received.map(outcomeOf).join();
          workId.open(results[0].id);
          await mayCancel;
          return call('Cancel', { id: results[0].id });
        }),
        rival: root(async (request) =>
          callThenTell(call('Cancel', { id: await workId }), call('Cancel', { id: 'due' }))(request),
        ),
        w: { reply: () => never },
      },
    });
    const run = await t.start({ agent: 'chief', input: 'go' });
    const worker = await t.seen('w').nth(1);
    expect(heard(await t.run({ agent: 'rival', input: 'go' })).results.map(outcomeOf)).toEqual([
      'not_found',
      'not_found',
    ]);
    mayCancel.open();
    expect((await t.wait(run)).output).toBe('cancelled');
    await worker.aborted;
  });

  test('old mail does not revive a cancelled worker', async () => {
    let started: any;
    const t = await stack.tenant({
      agents: {
        chief: root(async ({ turn, results, received }) => {
          if (turn === 0) return Delegate({ agent: 'w', lifecycle: 'persistent' });
          started ??= results[0];
          await t.seen('w').nth(1);
          const mails = ['immediate', 'queue'].map((delivery) =>
            call('Mail', { address: started.address, message: 'm', delivery }),
          );
          return [mails, call('Cancel', { id: started.id })][turn - 1] ?? received.map(outcomeOf).join();
        }),
        w: { reply: () => never },
      },
    });
    expect((await t.run({ agent: 'chief', input: 'go' })).output).toBe('cancelled,cancelled,cancelled');
    expect(t.seen('w').count).toBe(1);
  });
});

test('a SubTask is a clean leaf that leaves nothing behind', async () => {
  const leaf = callThenTell(
    call('SubTask', { prompt: 'part' }),
    call('Mail', { address: 'crew', message: 'm' }),
    call('Memory', { action: 'list' }),
  );
  const lead = callThenTell(call('SubTask', { prompt: 'part' }));
  const t = await stack.tenant({
    teams: {
      crew: {
        rules: 'Be terse.',
        agents: { lead: { reply: (r) => (r.prompt === 'part' ? leaf : lead)(r) }, mate: {} },
      },
    },
  });
  const run = await t.run({ to: 'crew', input: 'history' });
  expect(heard(heard(run).received[0]).results.map(outcomeOf)).toEqual(Array(3).fill('tool_not_allowed'));
  const { body } = await t.seen('lead').find(({ prompt }) => prompt === 'part');
  expect(body.messages.map(({ content }) => content)).toEqual(['You are lead.', 'part']);
  const subtask = (await t.client.runs.tree(run.id)).find(({ kind }) => kind === 'subtask');
  expect(await stack.servers.keys(`baton:*${subtask!.session}*`)).toEqual([]);
});
