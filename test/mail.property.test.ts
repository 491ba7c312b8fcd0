import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import type { Run } from '#core/api/runs';
import { call, httpError, type Script } from '#models/stand-in';
import { range } from './support/signals.js';
import { useStack } from './support/use-stack.js';

const stack = useStack({ services: ['all', 'mail-router', 'worker'], env: { BATON_CONCURRENCY: '3' } });
const MEMBERS = ['a', 'b', 'c'];

const letter = fc.record({ to: fc.constantFrom(...MEMBERS), delivery: fc.constantFrom('immediate', 'queue', 'ask') });
/** What the next model call of any member does. When these are used up, each answers. */
const move = fc.oneof(
  { weight: 5, arbitrary: fc.record({ letters: fc.array(letter, { minLength: 1, maxLength: 4 }) }) },
  { weight: 3, arbitrary: fc.constant('answer') },
  { weight: 1, arbitrary: fc.constantFrom('subtask', 'fail') },
);
/** What the client does while that call is open. */
const meanwhile = fc.oneof(
  { weight: 4, arbitrary: fc.constant(undefined) },
  { weight: 3, arbitrary: fc.record({ send: letter }) },
  { weight: 2, arbitrary: fc.record({ cancel: fc.nat(20) }) },
);
const story = fc.record({
  shared: fc.boolean(),
  openers: fc.array(letter, { minLength: 1, maxLength: 4 }),
  turns: fc.array(fc.tuple(move, meanwhile), { minLength: 5, maxLength: 25 }),
});

test('however sends, turns and cancels interleave, mail is read once and in order, and every run ends', async () => {
  const property = fc.asyncProperty(story, async ({ shared, openers, turns }) => {
    const script = [...turns];
    const starts: Promise<Run>[] = [];
    let serial = 0;

    const send = ({ to, delivery }: any) => {
      starts.push(clients[starts.length % 2]!.runs.start({ to: `crew/${to}`, input: 'from the client', delivery }));
      return starts.at(-1);
    };
    const reply: Script = async () => {
      const [next, other]: any[] = script.shift() ?? ['answer'];
      if (other?.send) await send(other.send);
      else if (other) await t.client.runs.cancel((await starts[other.cancel % starts.length]!).id);
      if (next === 'fail') return httpError(400);
      if (next === 'subtask') return call('SubTask', { prompt: 'part' });
      if (next === 'answer') return 'done';
      return next.letters.map(({ to, delivery }: any) =>
        call('Mail', { address: to, message: String(++serial), delivery }),
      );
    };
    const agents = Object.fromEntries(MEMBERS.map((name) => [name, { reply }]));
    const t = await stack.tenant({ teams: { crew: { shared, agents } } });
    const clients = [t.client, await t.as('bob')];
    openers.forEach(send);

    const runs: Run[] = [];
    for (const start of starts) runs.push(await t.wait(await start));
    script.length = 0;
    for (const start of starts.slice(runs.length)) runs.push(await t.wait(await start));
    await audit(runs);

    async function audit(ended: Run[]) {
      const transcripts = new Map<string, any[]>();
      const envelopesOf = async (session: string) => {
        const messages = transcripts.get(session) ?? (await t.client.sessions.messages(session).all());
        transcripts.set(session, messages);
        return messages.flatMap(({ role, content }) =>
          role === 'user' && content.startsWith('{') ? JSON.parse(content) : [],
        );
      };
      const userOf = new Map<string, string>();
      for (const run of ended) {
        const events: any[] = await t.events(run);
        const of = (type: string) => events.filter((event) => event.type === type).map(({ data }) => data);
        expect(
          of('work.ended')
            .map(({ id }) => id)
            .sort(),
        ).toEqual(
          of('work.started')
            .map(({ id }) => id)
            .sort(),
        );
        for (const { id, delivery, session: from } of of('mail.sent')) {
          userOf.set(id, run.user);
          const reads = of('mail.read').filter((read) => read.id === id);
          if (run.status === 'completed' || reads.length > 0) expect(reads).toHaveLength(1);
          if (delivery === 'ask' || reads.length === 0) continue;
          expect((await envelopesOf(reads[0].session)).filter((e) => e.type === 'mail' && e.id === id)).toHaveLength(1);
          const results = (await envelopesOf(from)).filter((e) => e.type === 'result' && e.id === id);
          if (delivery === 'queue' && run.status === 'completed') expect(results).toHaveLength(1);
          else expect(results.length).toBeLessThanOrEqual(1);
        }
      }
      for (const session of transcripts.keys()) {
        const last = new Map<string, number>();
        for (const { type, id, from, delivery, message } of await envelopesOf(session)) {
          if (type !== 'mail') continue;
          // In a shared team, one user's mail may wait while another's is read.
          const lane = `${from} ${delivery} ${userOf.get(id)}`;
          expect(Number(message)).toBeGreaterThan(last.get(lane) ?? 0);
          last.set(lane, Number(message));
        }
        expect(await t.client.sessions.get(session)).toMatchObject({ state: 'idle', unread: 0 });
      }
      const leftovers = await Promise.all(
        ['w*', '*:open', '*:inputs', '*:owns', '*:calls'].map((end) => stack.servers.keys(`baton:{*}:${end}`)),
      );
      expect(leftovers).toEqual(range(5).map(() => []));
    }
  });
  await fc.assert(property, { seed: 20270103, numRuns: Number(process.env.PROPERTY_RUNS ?? 25), endOnFailure: true });
}, 600_000);
