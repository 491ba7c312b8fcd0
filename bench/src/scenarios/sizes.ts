// The same work, small and large.
import assert from 'node:assert/strict';
import { request } from 'undici';
import { range } from '../../../test/support/signals.js';
import { agent, Baton } from '../harness/baton.js';
import type { Lab } from '../harness/lab.js';
import { drive } from '../harness/load.js';
import type { Row } from '../harness/table.js';
import type { Call } from '../stub-model.js';
import { fanOutWorkspace, runFanOut } from './fan-out.js';

/** The CPU of all processes for one action, four at a time, after as many again to warm up. */
export async function cpuEach(
  baton: Baton,
  count: number,
  action: (index: number) => Promise<unknown>,
): Promise<number> {
  const load = { count, concurrency: 4 };
  await drive(load, action);
  return (await baton.cost(() => drive(load, action))).cpuMs / count;
}

/** The input that makes the stub's `obedient` model call a tool so many times. */
export function calling(times: number, ...call: Call): string {
  return JSON.stringify(range(times).map(() => call));
}

export async function widths(lab: Lab): Promise<Row[]> {
  const baton = await Baton.start(lab, { workspace: fanOutWorkspace() });
  const rows: Row[] = [];
  for (const workers of [4, 32, 128]) {
    await baton.apply(fanOutWorkspace(`lead/${workers}`));
    const cpuMs = await cpuEach(baton, lab.sized(2560 / workers), (index) => runFanOut(baton, index, workers));
    rows.push({ Workers: workers, 'CPU ms a run': cpuMs, 'CPU ms a model call': cpuMs / (workers + 2) });
  }
  return rows;
}

export async function transcripts(lab: Lab): Promise<Row[]> {
  const baton = await Baton.start(lab, { workspace: agent('chief', 'obedient', { root: true }) });
  const input = 'A message of about a hundred bytes, as a person might write one to an agent in the course of a day.';
  // The system prompt is a message too.
  const goOn = (session: string, length: number): Promise<unknown> =>
    baton.run({ session, input }, `${length + 2} messages`);
  const conversation = async (length: number): Promise<string> => {
    const { session } = await baton.run({ agent: 'chief', input }, '2 messages');
    for (let had = 2; had < length; had += 2) await goOn(session, had);
    return session;
  };
  const fork = calling(1, 'Delegate', { prompt: 'part', fork: true, wait: true });

  const rows: Row[] = [];
  for (const [length, copies, turns] of [
    [10, lab.sized(200), 1],
    [2000, 1, lab.sized(20)],
  ] as const) {
    const sessions: string[] = [];
    await drive({ count: copies, concurrency: 8 }, async () => sessions.push(await conversation(length)));
    const load = { count: copies * turns, concurrency: 1 };
    const at = (index: number): [string, number] => [sessions[index % copies]!, Math.floor(index / copies)];
    const turn = await baton.cost(() => drive(load, (index) => goOn(at(index)[0], length + 2 * at(index)[1])));
    const forking = await baton.cost(() =>
      drive(load, (index) => {
        const [session, round] = at(index);
        return baton.run({ session, input: fork }, `1 × ${length + 2 * turns + 4 * round + 3} messages`);
      }),
    );
    rows.push({
      Messages: length,
      'CPU ms a run of one turn': turn.cpuMs / load.count,
      'CPU ms a run with a fork (3 turns)': forking.cpuMs / load.count,
    });
  }
  return rows;
}

export async function catalogs(lab: Lab): Promise<Row[]> {
  const baton = await Baton.start(lab, { workspace: fanOutWorkspace() });
  const rows: Row[] = [];
  for (const size of [10, 2000]) {
    const others = Object.assign({}, ...range(size - 2).map((index) => agent(`other-${index}`, 'double')));
    const { wallMs } = await baton.cost(() => baton.apply({ ...others, ...fanOutWorkspace() }));
    const cpuMs = await cpuEach(baton, lab.sized(600), (index) => runFanOut(baton, index));
    rows.push({ Agents: size, 'CPU ms a fan-out run': cpuMs, 'Seconds to apply and publish': wallMs / 1000 });
  }
  return rows;
}

/** One answer of 2,000 tokens, a millisecond apart. */
export async function listeners(lab: Lab): Promise<Row[]> {
  const tokens = 2000;
  const baton = await Baton.start(lab, { workspace: agent('talker', `talk/${tokens}`) });
  const answer = 'word '.repeat(tokens);
  const rows: Row[] = [];
  for (const count of [0, 0, 1, lab.sized(1000)]) {
    const calls = await baton.modelCalls();
    const run = await baton.begin({ agent: 'talker', input: 'go' });
    const headers = { authorization: `Bearer ${baton.key}` };
    const streams = await Promise.all(
      range(count).map(() => request(`${baton.url}/v1/runs/${run.id}/events`, { headers })),
    );
    await baton.modelCalls(calls + 1);
    const { value, cpuMs, wallMs } = await baton.cost(async () => {
      await baton.release();
      return (await Promise.all([Promise.all(streams.map(({ body }) => body.text())), baton.run(run, answer)]))[0];
    });
    for (const text of value)
      assert.equal([...text.matchAll(/"text":"(.*?)"/g)].map(([, part]) => part).join(''), answer);
    rows.push({ Listeners: count, 'CPU ms': cpuMs, Seconds: wallMs / 1000 });
  }
  // The first was the warm-up.
  return rows.slice(1);
}
