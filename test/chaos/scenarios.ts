// Each kind of run in the load: how it is started, how it has to end, and what the audit must have seen by then.
import type { Run, StartRun } from '#core/api/runs';

export interface Scenario {
  start: Omit<StartRun, 'input'>;
  /** By default it completes with `done:LABEL`. */
  ends?: { status?: Run['status']; output?: string | RegExp; code?: string };
  /** Where the number of turns does not depend on timing. */
  turns?: number;
  facts?: string[];
  /** The client cancels the run once the audit has seen this. */
  cancelAt?: string;
}

const clerked = (label: string, caller: string, clerk = 'clerk') => [
  `${clerk} do:${label}`,
  `pay ${label}`,
  `save ${label}`,
  `${caller} done:${label}`,
];

const piped = (label: string) => [...clerked(`${label}-1`, 'joiner'), ...clerked(`${label}-2`, 'joiner')];

function teamRun(label: string, space: string): Scenario {
  const facts = [
    ...clerked(`${label}-a`, 'lead', 'aide'),
    ...['first', 'second'].map((part) => `aide note:${label}-${part}`),
    ...['ask', 'late', 'clone'].map((part) => `lead done:${label}-${part}`),
  ];
  // The lead may read this run's last Result in a task for the next run, and answer that one.
  return { start: { to: 'desk', space, delivery: 'queue' }, ends: { output: /^done:/ }, facts };
}

/** Each gives runs that are open at the same time, by their labels. */
export const SCENARIOS: ((label: string) => Record<string, Scenario>)[] = [
  (label) => ({ [`${label}-x`]: teamRun(`${label}-x`, label), [`${label}-y`]: teamRun(`${label}-y`, label) }),
  ...[
    (label) => ({
      start: { agent: 'boss' },
      turns: 6,
      facts: [...clerked(`${label}-a`, 'boss'), ...clerked(`${label}-b`, 'boss')],
    }),
    (label) => ({
      start: { agent: 'root' },
      facts: [...clerked(`${label}-a`, 'root'), ...clerked(`${label}-b`, 'root'), `root done:${label}-clone`],
    }),
    (label) => ({
      start: { agent: 'keeper' },
      facts: [...clerked(`${label}-a`, 'keeper'), ...clerked(`${label}-b`, 'keeper')],
    }),
    (label) => ({ start: { flow: 'pipeline' }, turns: 6, facts: piped(label) }),
    (label) => ({
      start: { agent: 'starter' },
      facts: ['a', 'b'].flatMap((part) => [...piped(`${label}-${part}`), `starter done:${label}-${part}`]),
    }),
    (label) => ({ start: { agent: 'careful' }, turns: 2, facts: [`pay ${label}`, `careful done:${label}-q`] }),
    () => ({ start: { agent: 'fickle' } }),
    () => ({ start: { agent: 'hasty' }, ends: { output: 'timeout' }, turns: 2 }),
    (label) => ({ start: { agent: 'patient' }, ends: { status: 'cancelled' }, cancelAt: `sleeper do:${label}-a` }),
    () => ({ start: { agent: 'doomed' }, ends: { status: 'failed', code: 'model_error' } }),
    () => ({ start: { agent: 'boss', budget: { turns: 3 } }, ends: { status: 'failed', code: 'budget_exceeded' } }),
  ].map((one: (label: string) => Scenario) => (label: string) => ({ [label]: one(label) })),
];
