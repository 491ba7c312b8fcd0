import type { StoredEvent } from '#core/api/events';
import { textOf } from '#core/transcript';
import { isoTime, type StoredRun, toRequest, toRun } from './run-view.js';

/** What lib/events.lua stores. The values have no names, because events are most of what a run keeps. */
export type EventRow = [
  type: StoredEvent['type'],
  afterMs: number,
  session: string | 0,
  agent: string,
  ...values: never[],
];

const FIELDS: Record<Exclude<StoredEvent['type'], `run.${string}`>, (values: never[]) => object> = {
  message: ([work, content, inputTokens, outputTokens]) =>
    inputTokens === undefined
      ? { work, role: 'user', content }
      : { work, role: 'assistant', content, usage: { turns: 1, inputTokens, outputTokens } },
  'tool.called': ([id, name, args]) => ({ id, name, arguments: args }),
  'tool.returned': ([id, name, result]) => ({ id, name, result: textOf({ tool: result ?? '' }) }),
  'work.started': ([id, parent, kind, target, prompt, about]) =>
    Object.assign({ id, parent, kind, target, prompt: prompt ?? undefined }, about),
  'work.ended': ([id, status, target, ending, turns, inputTokens, outputTokens, durationMs, report]) => {
    const usage = { turns, inputTokens, outputTokens };
    return Object.assign(
      { id, status, target, [status === 'completed' ? 'output' : 'error']: ending, usage, durationMs },
      report,
    );
  },
  'mail.sent': ([id, to, message, mail]) => Object.assign({ id, to, message }, mail),
  'mail.read': ([id]) => ({ id }),
  'request.opened': ([request]) => toRequest(request!),
  'request.closed': ([id, outcome, by]) => ({ id, outcome, by }),
};

function dataOf(run: StoredRun, [type, afterMs, session, agent, ...values]: EventRow): object {
  if (type === 'run.ended') return toRun(run);
  const source = { session: session || run.session, agent, at: isoTime(run.createdAt + afterMs) };
  return { ...source, ...(type === 'run.started' ? { run: run.id } : FIELDS[type](values)) };
}

/** An event's id is its place among the run's events, from 1. */
export function toEvents(run: StoredRun, rows: EventRow[], after: number): StoredEvent[] {
  return rows.map(
    (row, index) => ({ id: String(after + index + 1), type: row[0], data: dataOf(run, row) }) as StoredEvent,
  );
}
