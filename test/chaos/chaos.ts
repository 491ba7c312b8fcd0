import { leftovers } from '../support/leftovers.js';
import { Stack } from '../support/stack.js';
import { ASK_SECONDS } from './cast.js';
import { Load } from './load.js';
import { Saboteur } from './saboteur.js';

export interface ChaosPlan {
  runs: number;
  faults: number;
  seed: string;
  clients: number;
  tenants: number;
  services: string[];
  leaseMs: number;
  say?: (line: string) => void;
}

/** Puts a mixed load through real processes, with faults spread evenly over it. It has passed if `findings` is all empty. */
export async function runChaos({ runs, faults, seed, clients, tenants, services, leaseMs, say }: ChaosPlan) {
  const env = { BATON_LEASE_MS: String(leaseMs), BATON_DRAIN_SECONDS: '1' };
  const stack = new Stack({ services, env, settings: { askSeconds: ASK_SECONDS }, wired: true });
  try {
    await stack.start();
    const load = new Load(stack, seed);
    load.audit.onFinding = say;
    await load.addTenants(tenants);
    // A freeze may be shorter than a lease, or longer.
    const saboteur = new Saboteur(stack, services, 2 * leaseMs, seed);
    const openAtFaults: number[] = [];
    const began = Date.now();

    // The load is held halfway to each fault until that is possible, so the fault meets runs that have just begun.
    const runsPerFault = runs / (faults + 1);
    let strike: (() => string) | undefined;
    const sabotage = async () => {
      const dealt = openAtFaults.length;
      if (dealt === faults || load.started < (dealt + 0.5) * runsPerFault) return;
      strike ??= await saboteur.prepare();
      if (load.started < (dealt + 1) * runsPerFault) return;
      openAtFaults.push(load.open);
      const fault = strike();
      strike = undefined;
      say?.(`fault ${dealt + 1}: ${fault}; ${load.started} runs, ${load.open} open`);
    };
    let inLine = Promise.resolve();
    const goesOn = async () => {
      await (inLine = inLine.then(sabotage));
      return load.started < runs || openAtFaults.length < faults;
    };
    await load.run(clients, goesOn);
    await saboteur.repaired();

    const { lost, doubled, stuck } = load.audit.findings;
    const logged = (message: string) =>
      stack.logs.filter((line) => line.includes(message)).reduce((sum, line) => sum + JSON.parse(line).count, 0);
    const crashes = stack.children
      .filter(({ process }) => process.exitCode)
      .map(({ name, lines }) => `${name} exited by itself: ${lines.items.slice(-20).join('\n')}`);
    return {
      runs: load.started,
      seconds: Math.round((Date.now() - began) / 1000),
      faults: saboteur.dealt,
      openRunsAtFaults: spread(openAtFaults),
      runMs: spread(load.durationsMs),
      ...load.audit.counts,
      turnsTakenOver: logged('Took over turns'),
      jobsAddedAgain: logged('gone missing'),
      findings: {
        lost: [...lost],
        doubled: [...doubled],
        stuck: [...stuck],
        leftovers: await leftovers(stack),
        errors: [...stack.takeFaults(), ...crashes],
      },
    };
  } finally {
    await stack.stop();
  }
}

function spread(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (share: number) => sorted[Math.round((sorted.length - 1) * share)];
  return { least: at(0), median: at(0.5), p99: at(0.99), most: at(1) };
}
