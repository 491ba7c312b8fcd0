// The calls that run in the process that holds the lease.
import { type CallPlan, refusalOf } from '#core/calls/plan';
import { pageOf } from '#core/context/cut';
import { LIMITS } from '#core/limits';
import { findText } from '#core/transcript';
import type { SessionStore } from '#store/sessions/session-store';
import { observer } from './telemetry/observer.js';
import type { Turn } from './turn.js';

export type LocalPlan = Extract<CallPlan, { type: 'outside' | 'readResult' }>;

const ENTRIES_AT_ONCE = 500;

export function isLocal(plan: CallPlan): plan is LocalPlan {
  return plan.type === 'outside' || plan.type === 'readResult';
}

/** Looks in what has been summarised too, newest first. */
async function findResult({ lease }: Turn, sessions: SessionStore, id: string): Promise<string | undefined> {
  let text = findText(lease.claim.entries, id);
  for (let end = lease.claim.first; text === undefined && end > 0; end -= ENTRIES_AT_ONCE) {
    const start = Math.max(0, end - ENTRIES_AT_ONCE);
    // A call's result may lie past the end of this part.
    text = findText(await lease.patiently(() => sessions.entries(lease.session, start, end + LIMITS.callsPerTurn)), id);
  }
  return text;
}

/** The message that made the call is the last of the lease's entries. */
export async function runLocally(
  turn: Turn,
  sessions: SessionStore,
  plan: LocalPlan,
  position: number,
): Promise<string | object> {
  if (plan.type === 'readResult') {
    const text = await findResult(turn, sessions, plan.id);
    if (text !== undefined) return pageOf(plan.id, text, plan.offset, turn.window);
    return refusalOf({ code: 'not_found', message: 'No result has that id. Use the id in the note of a cut result.' });
  }
  const { session, claim, signal } = turn.lease;
  const observe = observer.toolCall(turn.lease, plan.tool.name);
  const result = await plan.tool.run(plan.args, {
    tenant: claim.run.tenant,
    user: claim.run.user,
    agent: turn.agent.ref.name,
    space: claim.spec.space,
    runId: claim.runId,
    sessionId: session,
    // A member that was deleted comes back under the same id, but with another time.
    idempotencyKey: `${session}-${claim.createdAt}-${claim.first + claim.entries.length}-${position}`,
    signal,
  });
  observe(result);
  return result;
}
