// The headline: the fan-out run on Baton and on its peers, in turns, so that all meet the same machine.
import assert from 'node:assert/strict';
import type { Child } from '../../../test/support/processes.js';
import { expectedAnswer, LEAD_MODEL, MODEL_CALLS, WORKER_MODEL } from '../fan-out-task.js';
import { agent, Baton, EVERY_SERVICE, type Workspace } from '../harness/baton.js';
import type { Lab } from '../harness/lab.js';
import { post } from '../harness/listen.js';
import { drive, type Load, median } from '../harness/load.js';
import { startPostgres } from '../harness/postgres.js';
import { figure, type Row } from '../harness/table.js';
import { costOf } from '../harness/usage.js';

interface Contestant {
  processes: Child[];
  /** Gives the median time of a run. */
  take(load: Load): Promise<number>;
}

export interface Standing {
  title: string;
  isDurable: boolean;
  runsPerSecond: number;
  cpuMs: number;
  p50Ms: number;
  split: string;
}

const ROUNDS = 3;
const CONCURRENCY = 64;
const ROUND_SECONDS = 6;

export function fanOutWorkspace(leadModel = LEAD_MODEL, workerModel = WORKER_MODEL): Workspace {
  return { ...agent('lead', leadModel, { targets: ['worker'] }), ...agent('worker', workerModel) };
}

export function runFanOut(baton: Baton, input: number, workers?: number): Promise<unknown> {
  return baton.run({ agent: 'lead', input: String(input) }, expectedAnswer(input, workers));
}

const baton =
  (services: string[]) =>
  async (lab: Lab, stub: string): Promise<Contestant> => {
    const started = await Baton.start(lab, { workspace: fanOutWorkspace(), services, stub });
    return { processes: started.processes, take: (load) => drive(load, (index) => runFanOut(started, index)) };
  };

const peer =
  (file: string, needsPostgres = false) =>
  async (lab: Lab, stub: string): Promise<Contestant> => {
    const postgres = needsPostgres ? await startPostgres(lab) : undefined;
    const { child, url } = await lab.serve('node', `peers/${file}.ts`, { STUB_URL: stub, POSTGRES_URL: postgres?.url });
    return { processes: postgres ? [child, postgres.child] : [child], take: (load) => post(url, load) };
  };

export const CONTESTANTS = {
  baton: { title: 'Baton, one process', isDurable: true, start: baton(['all']) },
  services: { title: 'Baton, five services', isDurable: true, start: baton(EVERY_SERVICE) },
  dbos: { title: 'DBOS', isDurable: true, start: peer('dbos', true) },
  langgraph: { title: 'LangGraph', isDurable: true, start: peer('langgraph', true) },
  agents: { title: 'OpenAI Agents SDK', isDurable: false, start: peer('agents-sdk') },
  floor: { title: 'openai alone', isDurable: false, start: peer('floor') },
};

export async function race(lab: Lab, names: (keyof typeof CONTESTANTS)[]): Promise<Standing[]> {
  const stub = (await lab.serve('stub', 'stub-model.ts')).url;
  const modelCalls = (): Promise<number> => post(`${stub}/calls`, { atLeast: 0 });
  const entrants = [];
  for (const name of names) {
    const contestant = await CONTESTANTS[name].start(lab, stub);
    // The warm-up also finds out how many runs fill a round.
    const warmUp = { count: lab.sized(1000), concurrency: CONCURRENCY };
    const { wallMs } = await costOf([], () => contestant.take(warmUp));
    const count = lab.sized((warmUp.count / wallMs) * 1000 * ROUND_SECONDS);
    entrants.push({ ...CONTESTANTS[name], ...contestant, count, rounds: [] as number[][] });
  }

  for (let round = 0; round < ROUNDS; round++) {
    for (const { processes, take, count, rounds } of entrants) {
      const before = await modelCalls();
      const { wallMs, cpuMs, cpuByProcess } = await costOf(processes, () => take({ count, concurrency: CONCURRENCY }));
      assert.equal((await modelCalls()) - before, count * MODEL_CALLS);
      const p50Ms = await take({ count: lab.sized(100), concurrency: 1 });
      rounds.push([(count / wallMs) * 1000, p50Ms, ...[cpuMs, ...cpuByProcess].map((ms) => ms / count)]);
    }
  }

  return entrants.map(({ title, isDurable, processes, rounds }) => {
    const [runsPerSecond = 0, p50Ms = 0, cpuMs = 0, ...shares] = rounds[0]!.map((_, column) =>
      median(rounds.map((row) => row[column]!)),
    );
    const split = processes.map(({ name }, index) => `${name} ${figure(shares[index]!)}`).join(', ');
    return { title, isDurable, runsPerSecond, cpuMs, p50Ms, split };
  });
}

export function standingRow({ title, isDurable, runsPerSecond, cpuMs, p50Ms, split }: Standing): Row {
  return {
    '': title,
    Durable: isDurable ? 'yes' : 'no',
    'Runs/s, 64 at a time': runsPerSecond,
    'CPU ms a run': cpuMs,
    'p50 ms, one at a time': p50Ms,
    'CPU by process': split,
  };
}
