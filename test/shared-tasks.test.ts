// One member's task, and several runs.
import { expect, test } from '@jest/globals';
import { call } from '#models/stand-in';
import { gate, never } from './support/signals.js';
import { outcomeOf } from './support/tenant.js';
import { useOwnStacks, useStack } from './support/use-stack.js';

const stack = useStack();
const startStack = useOwnStacks();

test('cancelling one run leaves the task to the other, which hears that its work was stopped', async () => {
  const t = await stack.tenant({
    teams: {
      crew: {
        agents: {
          lead: {
            reply: ({ prompt, turn, received }) => {
              if (prompt === 'part') return never;
              return turn === 0 ? call('SubTask', { prompt: 'part' }) : `heard ${received.map(outcomeOf)}`;
            },
          },
        },
      },
    },
  });
  const first = await t.start({ to: 'crew', input: 'first' });
  const part = await t.seen('lead').find(({ prompt }) => prompt === 'part');
  const second = await t.start({ to: 'crew', input: 'second' });
  await t.seen('lead').find(({ users }) => users.includes('second'));
  await t.client.runs.cancel(first.id);
  expect(await t.wait(second)).toMatchObject({ status: 'completed', output: 'heard cancelled' });
  await part.aborted;
});

test('a model call that serves another run too is not aborted, and the last cancel aborts it', async () => {
  const bothSent = gate();
  const answers = [gate<string>(), gate<string>()];
  const t = await stack.tenant({
    teams: {
      crew: {
        agents: { lead: { reply: ({ last }) => (last === 'hold' ? bothSent.then(() => 'ok') : answers.shift()!) } },
      },
    },
  });
  const [answer] = answers;
  const holding = await t.start({ to: 'crew', input: 'hold' });
  await t.seen('lead').nth(1);
  const joined = await t.start({ to: 'crew', input: 'joined' });
  bothSent.open();
  await t.seen('lead').nth(2);
  await t.client.runs.cancel(holding.id);
  answer!.open('kept');
  expect(await t.wait(joined)).toMatchObject({ output: 'kept', usage: { turns: 1 } });

  const alone = await t.start({ to: 'crew', input: 'alone' });
  const request = await t.seen('lead').nth(3);
  await t.client.runs.cancel(alone.id);
  await request.aborted;
});

test('an unread Result outlives its run, for the task that waits for it', async () => {
  const [partMayEnd, leadMayGoOn] = [gate<string>(), gate<string>()];
  const t = await stack.tenant({
    teams: {
      crew: {
        agents: {
          lead: {
            reply: ({ prompt, turn, last, received }) => {
              if (prompt === 'part') return partMayEnd;
              if (turn === 0) return call('SubTask', { prompt: 'part' });
              return last === 'second' ? leadMayGoOn : `heard ${received.map(({ output }) => output)}`;
            },
          },
        },
      },
    },
  });
  const first = await t.start({ to: 'crew', input: 'first' });
  await t.seen('lead').find(({ turn }) => turn === 1);
  const second = await t.start({ to: 'crew', input: 'second' });
  await t.seen('lead').find(({ last }) => last === 'second');
  partMayEnd.open('the part');
  for await (const { type } of t.client.runs.events(first.id)) if (type === 'work.ended') break;
  await t.client.runs.cancel(first.id);
  leadMayGoOn.open('waiting');
  expect((await t.wait(second)).output).toBe('heard the part');
});

test('a task ends with its answer when the mail that kept it open is withdrawn', async () => {
  const own = await startStack({ env: { BATON_CONCURRENCY: '1' } });
  const answer = gate<string>();
  const t = await own.tenant({
    teams: { crew: { agents: { lead: { reply: () => answer }, hog: { reply: () => never } } } },
  });
  const task = await t.start({ to: 'crew', input: 'work' });
  await t.seen('lead').nth(1);
  const late = await t.start({ to: 'crew', input: 'one more thing' });
  // It takes the only slot as soon as the lead has answered, so the mail stays unread.
  await t.start({ to: 'crew/hog', input: 'x' });
  answer.open('done');
  await t.seen('hog').nth(1);
  await t.client.runs.cancel(late.id);
  expect(await t.wait(task)).toMatchObject({ status: 'completed', output: 'done' });
});

test("in a shared team, a task serves one user, and another's mail waits for it", async () => {
  const mayGoOn = gate();
  const t = await stack.tenant({
    teams: {
      desk: {
        shared: true,
        agents: {
          lead: { tools: ['lookup'], reply: ({ results, users }) => (results.length ? users.join() : call('lookup')) },
        },
      },
    },
    onTool: () => mayGoOn,
  });
  const bob = await t.as('bob');
  const adas = await t.start({ to: 'desk', input: 'ada' });
  await t.toolCalls.nth(1);
  const bobs = await bob.runs.start({ to: 'desk', input: 'bob' });
  await t.start({ to: 'desk', input: 'ada again' });
  mayGoOn.open();
  expect((await t.wait(adas)).output).toBe('ada,ada again');
  expect((await bob.runs.wait(bobs.id)).output).toBe('ada,ada again,bob');
  expect(t.toolCalls.items.map(({ user }) => user)).toEqual(['ada', 'bob']);
});
