import { describe, expect, test } from '@jest/globals';
import { call, httpError, type Script, type ScriptedRequest } from '#models/stand-in';
import { gate, never, range } from './support/signals.js';
import { callThenTell, heard, outcomeOf } from './support/tenant.js';
import { useStack } from './support/use-stack.js';

const stack = useStack({ services: ['all', 'mail-router'], settings: { askSeconds: 1.5 } });
const mail = (address: string, message = 'm', delivery?: string) => call('Mail', { address, message, delivery });
const sender = (reply: Script) => ({ tools: ['Mail'], reply });
const texts = (envelopes: ScriptedRequest['inbox']) => envelopes.map(({ message }) => message);
const silent = { reply: () => 'ok' };

describe('addresses', () => {
  test('a member comes before a team of its name, and a reply can use any `from`', async () => {
    const t = await stack.tenant({
      agents: { desk: sender(callThenTell(mail('SALES/Lead'))) },
      teams: {
        sales: {
          agents: {
            lead: {
              reply: ({ turn, inbox }) =>
                turn ? 'ok' : [mail('legal'), mail(inbox[0]!.from, 'by id'), mail('Desk', 'by name')],
            },
            legal: silent,
          },
        },
        legal: { agents: { counsel: silent } },
      },
    });
    const { results, received } = heard(await t.run({ agent: 'desk', input: 'go' }));
    expect(results).toEqual([{ status: 'delivered', id: expect.any(String), to: 'sales/lead' }]);
    expect(received).toEqual(
      ['by id', 'by name'].map((message) => ({
        type: 'mail',
        id: expect.any(String),
        from: 'sales/lead',
        delivery: 'immediate',
        message,
      })),
    );
    expect([t.seen('legal').count, t.seen('counsel').count]).toEqual([1, 0]);
  });

  test('nothing is "sent" to an address that does not exist', async () => {
    const t = await stack.tenant({ agents: { other: {} }, teams: { crew: { agents: { lead: silent } } } });
    const bobs = await t.run({ agent: 'other', input: 'x' }, await t.as('bob'));
    const drafts = await t.run({ agent: 'other', input: 'x', mode: 'debug' });
    const addresses = [
      '',
      'lead',
      'crew/',
      'crew/nobody',
      'other',
      '@',
      '@due',
      `@${bobs.session}`,
      `@${drafts.session}`,
    ];
    const calls = ['immediate', 'queue', 'ask'].flatMap((delivery) =>
      addresses.map((address) => mail(address, 'm', delivery)),
    );
    await t.define({ agents: { desk: sender(callThenTell(...calls)) } });
    const { results } = heard(await t.run({ agent: 'desk', input: 'go' }));
    expect(results.map(outcomeOf)).toEqual(calls.map(() => 'unknown_address'));
    expect(results[0].error.message).toContain('"crew/lead"');
  });

  test('a worker that ends says so to all who wrote to it, or write later', async () => {
    const mayEnd = gate();
    let address = '';
    const t = await stack.tenant({
      agents: {
        chief: {
          root: true,
          reply: ({ turn, inbox, results, received }) => {
            if (turn === 0) return call('Delegate', { agent: 'w', prompt: 'p' });
            if (inbox[0]?.type === 'mail') return mail((address = inbox[0].from), 'later', 'queue');
            if (results[0]?.status === 'queued') mayEnd.open();
            if (inbox.some(({ error }) => error)) return mail(address);
            return [...received.slice(1), ...results].map(outcomeOf).sort().join();
          },
        },
        w: sender(({ turn }) => (turn === 0 ? mail('chief') : mayEnd.then(() => 'bye'))),
      },
    });
    expect((await t.run({ agent: 'chief', input: 'go' })).output).toBe('completed,recipient_gone,recipient_gone');
  });
});

describe('delivery', () => {
  test('with several routers, each mail is read once and in order, the same text too', async () => {
    const sent = range(5).map((turn) => range(20).map((n) => (n % 2 ? 'same' : `${turn}.${n}`)));
    const t = await stack.tenant({
      agents: { desk: sender(({ turn }) => sent[turn]?.map((text) => mail('crew', text)) ?? 'sent') },
      teams: { crew: { agents: { lead: silent } } },
    });
    const runs = await Promise.all(range(3).map(() => t.run({ agent: 'desk', input: 'go' })));
    const { received } = t.seen('lead').items.at(-1)!;
    for (const { session } of runs)
      expect(texts(received.filter(({ from }) => from === `@${session}`))).toEqual(sent.flat());
  });

  test('mail that arrives as a task ends is read in that task', async () => {
    const hasArrived = gate();
    const t = await stack.tenant({
      agents: { desk: sender(({ turn }) => (turn ? (hasArrived.open(), 'sent') : mail('crew', 'one more thing'))) },
      teams: { crew: { agents: { lead: { reply: ({ inbox }) => hasArrived.then(() => `read ${texts(inbox)}`) } } } },
    });
    const task = await t.start({ to: 'crew', input: 'work' });
    await t.seen('lead').nth(1);
    await t.run({ agent: 'desk', input: 'go' });
    expect((await t.wait(task)).output).toBe('read one more thing');
  });

  test('each queued mail is a task of its own, and its sender gets the Result', async () => {
    const t = await stack.tenant({
      agents: { desk: sender(callThenTell(...['a', 'b', 'c'].map((text) => mail('crew', text, 'queue')))) },
      teams: {
        crew: {
          agents: {
            lead: { reply: ({ inbox }) => (inbox.at(-1)!.message === 'b' ? httpError(400) : `did ${texts(inbox)}`) },
          },
        },
      },
    });
    const { results, received } = heard(await t.run({ agent: 'desk', input: 'go' }));
    expect(received.map(({ id }) => id)).toEqual(results.map(({ id }) => id));
    expect(received.map((result) => result.output ?? outcomeOf(result))).toEqual(['did a', 'model_error', 'did b,c']);
  });

  test('a task that fails tells the sender of each immediate mail that it read', async () => {
    const t = await stack.tenant({
      agents: { desk: sender(callThenTell(mail('crew'), mail('crew'))) },
      teams: { crew: { agents: { lead: { reply: () => httpError(400) } } } },
    });
    const { results, received } = heard(await t.run({ agent: 'desk', input: 'go' }));
    expect(received.map((result) => [result.id, outcomeOf(result)])).toEqual(
      results.map(({ id }) => [id, 'model_error']),
    );
  });
});

describe('ask', () => {
  test('members that ask each other both get an answer', async () => {
    const asking = (other: string): { reply: Script } => ({
      reply: async ({ inbox, results }) => {
        if (inbox[0]?.delivery === 'ask') return `for ${inbox[0].from}`;
        await t.seen(other).nth(1);
        return results[0]?.output ?? mail(other, 'q', 'ask');
      },
    });
    const t = await stack.tenant({ teams: { pair: { agents: { a: asking('b'), b: asking('a') } } } });
    const runs = await Promise.all(['pair/a', 'pair/b'].map((to) => t.run({ to, input: 'go' })));
    expect(runs.map(({ output }) => output)).toEqual(['for pair/a', 'for pair/b']);
  });

  test("the fork has its target's request up to the last whole turn, and may only read", async () => {
    const t = await stack.tenant({
      teams: {
        crew: {
          agents: {
            lead: {
              tools: ['lookup', 'pay'],
              reply: ({ last, results }) => {
                if (last === 'fact') return 'noted';
                if (last === 'busy') return call('pay');
                if (results.length > 0) return results.map((result) => result.error?.code ?? 'ok').join();
                return [
                  call('lookup'),
                  call('Memory', { action: 'list' }),
                  call('pay'),
                  mail('crew'),
                  call('Memory', { action: 'delete', key: 'k' }),
                ];
              },
            },
          },
        },
      },
      onTool: ({ name }) => (name === 'pay' ? never : {}),
    });
    await t.run({ to: 'crew', input: 'fact' });
    const busy = await t.start({ to: 'crew', input: 'busy' });
    await t.toolCalls.nth(1);
    const { output } = await t.run({ to: 'crew', input: 'question', delivery: 'ask' });
    expect(output).toBe('ok,ok,tool_not_allowed,tool_not_allowed,tool_not_allowed');
    const [first, , fork] = t.seen('lead').items;
    expect([fork!.users, fork!.system, fork!.body.tools]).toEqual([
      ['fact', 'question'],
      first!.system,
      first!.body.tools,
    ]);
    await t.client.runs.cancel(busy.id);
  });

  test('answers that race their deadline each arrive exactly once', async () => {
    const hasDropped = gate();
    const asks = range(40).map((n) => mail('crew', String(n), 'ask'));
    const t = await stack.tenant({
      agents: { desk: sender(callThenTell(...asks)) },
      teams: {
        crew: {
          agents: {
            lead: {
              reply: async ({ inbox }) => {
                const n = Number(inbox[0]!.message);
                const { at } = await t.seen('desk').nth(1);
                // The first answers at once, the last after the drop, and the rest around the deadline.
                if (n === 39) await hasDropped;
                else if (n > 0) await new Promise((done) => setTimeout(done, at + 1450 + n * 5 - Date.now()));
                return `answer ${n}`;
              },
            },
          },
        },
      },
    });
    const run = await t.start({ agent: 'desk', input: 'go' });
    await t.seen('desk').nth(2);
    hasDropped.open();
    const { results, received } = heard(await t.wait(run));
    const answers = results.map(
      (result) =>
        result.output ??
        received
          .filter(({ id }) => id === result.id)
          .map(({ output }) => output)
          .join(),
    );
    expect(answers).toEqual(range(40).map((n) => `answer ${n}`));
    expect(results[39]).toEqual({ status: 'background', id: expect.any(String) });
    expect(received).toHaveLength(results.filter(({ status }) => status === 'background').length);
  });
});
