// What this process has done. No label takes a value that a tenant can choose.
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

const SECONDS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 40, 80, 160, 320];

const registry = new Registry();
let watchesRuntime = false;

function counter<Label extends string>(name: string, help: string, ...labelNames: Label[]): Counter<Label> {
  return new Counter({ name: `baton_${name}_total`, help, labelNames, registers: [registry] });
}

function histogram<Label extends string>(name: string, help: string, ...labelNames: Label[]): Histogram<Label> {
  return new Histogram({ name: `baton_${name}_seconds`, help, labelNames, buckets: SECONDS, registers: [registry] });
}

export function gauge<Label extends string>(
  scrape: Registry,
  name: string,
  help: string,
  ...labelNames: Label[]
): Gauge<Label> {
  return new Gauge({ name: `baton_${name}`, help, labelNames, registers: [scrape] });
}

export const METRICS = {
  turns: histogram('turn', 'How long a turn held its lease.', 'queue'),
  modelCalls: histogram('model_call', 'How long an attempt at a model call took.', 'model', 'outcome'),
  toolCalls: histogram('tool_call', 'How long a call to a module or MCP tool took.', 'tool', 'outcome'),
  tokens: counter('tokens', 'Tokens that models read and wrote.', 'model', 'type'),
  retries: counter('model_retries', 'Model calls that met a passing fault.', 'model'),
  failures: counter('task_failures', 'Tasks and flows that a turn ended with an error.', 'code'),
  rescues: counter('rescues', 'Turns taken from a silent holder, and missing jobs added again.', 'kind'),
  backgroundAsks: counter('asks_backgrounded', 'Asks that dropped to the background.'),
  timeouts: counter('timeouts', 'Delegations and requests that passed their deadline.'),
};

// A series that first shows with its first event hides that event from `increase`.
for (const kind of ['lease', 'job']) METRICS.rescues.inc({ kind }, 0);
for (const code of ['model_error', 'crashed', 'internal_error']) METRICS.failures.inc({ code }, 0);

/** Node's own metrics need a timer and a GC observer, so they begin with the first scrape. */
export function processMetrics(): Registry {
  if (!watchesRuntime) collectDefaultMetrics({ register: registry });
  watchesRuntime = true;
  return registry;
}
