import type { Usage } from './api/common.js';
import type { Wait } from './api/runs.js';
import type { Attempt } from './attempts.js';
import type { QueueName } from './jobs.js';

/** A piece of work that is open, and the session that has it. */
export interface OpenWork {
  id: string;
  usage: Usage;
  session: string | null;
  /** The session that started it. */
  from: string | null;
  isRead: boolean;
  isRequest: boolean;
  state: 'ready' | 'running' | 'parked' | 'sleeping' | 'held' | 'idle' | null;
  queue: QueueName | null;
  hasTask: boolean;
  openCalls: number;
  attempt: Attempt;
}

/** What each piece of a run's open work waits for, by its id. */
export function waitsOf(open: readonly OpenWork[]): Map<string, Wait> {
  const asking = new Set(open.filter(({ isRequest }) => isRequest).map(({ from }) => from));
  const posting = new Set(open.filter(({ queue }) => queue?.startsWith('mail')).map(({ from }) => from));

  const waitOf = ({ session, state, isRead, hasTask, openCalls, attempt }: OpenWork): Wait => {
    if (state === 'held') return { on: 'tenant' };
    if (!isRead && hasTask) return { on: 'mailbox' };
    if (state === 'sleeping') return { on: 'retry', detail: attempt.reason };
    if (state === 'ready') return { on: 'slot' };
    if (state === 'running') return { on: openCalls > 0 ? 'tools' : 'model' };
    if (asking.has(session)) return { on: 'user' };
    return { on: posting.has(session) ? 'router' : 'work' };
  };
  return new Map(open.map((work) => [work.id, waitOf(work)]));
}
