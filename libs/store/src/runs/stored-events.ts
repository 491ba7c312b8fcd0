import type { StoredEvent } from '#core/api/events';
import { textOf } from '#core/transcript';
import { isoTime, type StoredRequest, type StoredRun, toRequest, toRun } from './run-view.js';

/** What lib/events.lua stores. */
export type EventRow = [type: StoredEvent['type'], afterMs: number, session: string, agent: string, data: object];

function dataOf(run: StoredRun, [type, afterMs, session, agent, data]: EventRow): object {
  const source = { session, agent, at: isoTime(run.createdAt + afterMs) };
  switch (type) {
    case 'run.started':
      return { ...source, run: run.id };
    case 'run.ended':
      return toRun(run);
    case 'request.opened':
      return { ...source, ...toRequest(data as StoredRequest) };
    case 'tool.returned':
      return { ...source, ...data, result: textOf({ tool: Reflect.get(data, 'result') }) };
    default:
      return { ...source, ...data };
  }
}

/** An event's id is its place among the run's events, from 1. */
export function toEvents(run: StoredRun, rows: EventRow[], after: number): StoredEvent[] {
  return rows.map(
    (row, index) => ({ id: String(after + index + 1), type: row[0], data: dataOf(run, row) }) as StoredEvent,
  );
}
