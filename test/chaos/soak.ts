import { setTimeout as sleep } from 'node:timers/promises';
import { usedMemory } from '../support/faults.js';
import { leftovers } from '../support/leftovers.js';
import type { Child } from '../support/processes.js';
import { range } from '../support/signals.js';
import { EVERY_SERVICE, Stack } from '../support/stack.js';
import { ASK_SECONDS } from './cast.js';
import { Load } from './load.js';

const HEAP_PROBE = new URL('../fixtures/heap-probe.mjs', import.meta.url);
const RETENTION_HOURS = 10 / 3600;
const SAMPLES = 12;
const MIB = 1024 * 1024;
/** By how much the last third of the samples may lie above the middle third. The first third is the warm-up. */
const TOLERANCE = 1.1;

export interface SoakPlan {
  minutes: number;
  /** Starts a second. Redis holds the runs of the last seconds, so its memory is level only at a steady rate. */
  rate: number;
  seed: string;
  clients: number;
  tenants: number;
  say(line: string): void;
}

async function heapOf(child: Child) {
  const known = child.lines.count;
  child.process.kill('SIGUSR2');
  return JSON.parse(await child.lines.find((line, index) => index >= known && line.includes('"heapUsed"'))).heapUsed;
}

/** Keeps the mixed load up with a short retention, and samples Redis's memory and each process's heap, in MiB. */
export async function runSoak({ minutes, rate, seed, clients, tenants, say }: SoakPlan) {
  const stack = new Stack({
    services: EVERY_SERVICE,
    env: { NODE_OPTIONS: `--expose-gc --import ${HEAP_PROBE}` },
    settings: { askSeconds: ASK_SECONDS, runRetentionHours: RETENTION_HOURS, sessionRetentionHours: RETENTION_HOURS },
  });
  try {
    await stack.start();
    const load = new Load(stack, seed);
    await load.addTenants(tenants);
    const samples: Record<string, number>[] = [];
    let nextStart = 0;
    const loading = load.run(clients, async () => {
      nextStart = Math.max(nextStart, Date.now()) + 1000 / rate;
      await sleep(nextStart - Date.now());
      return samples.length < SAMPLES;
    });
    while (samples.length < SAMPLES) {
      await sleep((minutes * 60_000) / SAMPLES);
      const bytes = { redis: (await usedMemory(stack)).reduce((sum, used) => sum + used) };
      for (const service of EVERY_SERVICE) bytes[service] = await heapOf(stack.process(service));
      samples.push(Object.fromEntries(Object.entries(bytes).map(([name, used]) => [name, used / MIB])));
      const sizes = Object.entries(samples.at(-1)!).map(([name, size]) => `${name} ${size.toFixed(1)}`);
      say(`${load.started} runs: ${sizes.join(', ')}`);
    }
    await loading;

    const third = SAMPLES / 3;
    const meansOf = (name: string) =>
      range(3).map((part) => {
        const sum = samples.slice(part * third, (part + 1) * third).reduce((total, sample) => total + sample[name]!, 0);
        return Number((sum / third).toFixed(1));
      });
    const thirds = Object.keys(samples[0]!).map((name) => [name, meansOf(name)] as const);
    const { lost, doubled, stuck } = load.audit.findings;
    await sleep(2 * RETENTION_HOURS * 3_600_000);
    return {
      runs: load.started,
      meanOfEachThird: Object.fromEntries(thirds),
      findings: {
        growing: thirds.filter(([, [, middle, last]]) => last! > middle! * TOLERANCE).map(([name]) => name),
        audit: [...lost, ...doubled, ...stuck],
        leftovers: [...(await stack.servers.keys('baton:*}:[rs][0-9a-f]*')), ...(await leftovers(stack))],
        errors: stack.takeFaults(),
      },
    };
  } finally {
    await stack.stop();
  }
}
