// Many runs at once, more processes, and none at all.
import { setTimeout as sleep } from 'node:timers/promises';
import { range } from '../../../test/support/signals.js';
import { expectedAnswer, LEAD_MODEL, WORKERS } from '../fan-out-task.js';
import { agent, Baton, EVERY_SERVICE } from '../harness/baton.js';
import type { Lab } from '../harness/lab.js';
import { drive, latency } from '../harness/load.js';
import type { Row } from '../harness/table.js';
import { memoryMb } from '../harness/usage.js';
import { fanOutWorkspace, runFanOut } from './fan-out.js';

const TURN_SERVICES = ['gateway', 'coordinator', 'worker'];

async function beginMany(baton: Baton, count: number): Promise<Awaited<ReturnType<Baton['begin']>>[]> {
  const runs = new Array(count);
  await drive(
    { count, concurrency: 64 },
    async (index) => (runs[index] = await baton.begin({ agent: 'lead', input: String(index) })),
  );
  return runs;
}

/** 10,000 fan-out runs at once, on a model that takes 2 s. */
export async function openRuns(lab: Lab): Promise<Row[]> {
  const workspace = fanOutWorkspace(`${LEAD_MODEL}/2000`, 'double/0/2000');
  const baton = await Baton.start(lab, { workspace, services: TURN_SERVICES });
  const [count, bytesBefore] = [lab.sized(10_000), await baton.redisBytes()];
  const { wallMs } = await baton.cost(async () => {
    const runs = await beginMany(baton, count);
    await drive({ count, concurrency: 64 }, (index) => baton.run(runs[index]!, expectedAnswer(index)));
  });
  const peaks = baton.processes.map((child) => [`Peak MB, ${child.name}`, memoryMb(child, 'peak')]);
  const kept = ((await baton.redisBytes()) - bytesBefore) / count / 1000;
  return [{ Runs: count, Seconds: wallMs / 1000, ...Object.fromEntries(peaks), 'Redis kB an ended run': kept }];
}

/** A user's turn, and the coordinator's memory, while leads are parked and their workers wait for a slot. */
export async function backlog(lab: Lab): Promise<Row[]> {
  const workspace = { ...fanOutWorkspace(LEAD_MODEL, 'held'), ...agent('chat', 'double') };
  const env = { BATON_CONCURRENCY: '256', BATON_DRAIN_SECONDS: '0' };
  const baton = await Baton.start(lab, { workspace, services: TURN_SERVICES, env });
  const rows: Row[] = [];
  let parked = 0;
  for (const more of [0, lab.sized(2500), lab.sized(7500)]) {
    const calls = await baton.modelCalls();
    await beginMany(baton, more);
    await baton.modelCalls(calls + more + (parked === 0 ? Math.min(256, more * WORKERS) : 0));
    parked += more;
    const p50 = await latency(lab.sized(300), () => baton.run({ agent: 'chat', input: '21' }, 'answer 42'));
    rows.push({
      'Parked leads': parked,
      'Worker turns waiting': Math.max(0, parked * WORKERS - 256),
      "p50 ms of a user's run": p50,
      'Coordinator MB': memoryMb(baton.processes[1]!, 'now'),
    });
  }
  return rows;
}

/** 16 slots in each worker process, on a model that takes 200 ms. */
export async function scaleOut(lab: Lab): Promise<Row[]> {
  const rows: Row[] = [];
  for (const workers of [1, 2, 4]) {
    const services = ['gateway', 'coordinator', ...range(workers).map(() => 'worker')];
    const env = { BATON_CONCURRENCY: '16' };
    const baton = await Baton.start(lab, { workspace: fanOutWorkspace(LEAD_MODEL, 'double/0/200'), services, env });
    const count = lab.sized(200) * workers;
    const { wallMs } = await baton.cost(() => drive({ count, concurrency: 64 }, (index) => runFanOut(baton, index)));
    rows.push({ 'Worker processes': workers, 'Runs/s': (count / wallMs) * 1000 });
  }
  return rows;
}

export async function idle(lab: Lab): Promise<Row[]> {
  const baton = await Baton.start(lab, { workspace: fanOutWorkspace(), services: EVERY_SERVICE });
  await runFanOut(baton, 1);
  // Node collects the garbage of its start a few seconds later.
  await sleep(lab.sized(15_000));
  const { wallMs, cpuByProcess } = await baton.cost(() => sleep(lab.sized(30_000)));
  return baton.processes.map((child, index) => ({
    Process: child.name,
    '% of a core': (cpuByProcess[index]! / wallMs) * 100,
    MB: memoryMb(child, 'now'),
  }));
}
