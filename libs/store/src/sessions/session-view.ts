import { addressOf } from '#core/addresses';
import type { Session } from '#core/api/sessions';
import { type AgentSession, teamOf } from '#core/sessions';
import { isoTime } from '../runs/run-view.js';

/** What lists/read-sessions.lua gives. `tenant` and `runUser` are escaped. */
export interface StoredSession {
  id: string;
  tenant: string;
  spec: AgentSession;
  state: keyof typeof STATES;
  unread: number;
  run: string | null;
  runUser: string | null;
  createdAt: number;
  activeAt: number;
}

/** A session, with what decides who may see it and its run. */
export interface FoundSession {
  session: Session;
  spec: AgentSession;
  runUser?: string;
}

const STATES = {
  idle: 'idle',
  ready: 'queued',
  running: 'running',
  parked: 'waiting',
  sleeping: 'waiting',
  held: 'waiting',
} as const;

export function toFoundSession(stored: StoredSession): FoundSession {
  const { id, spec, run, runUser } = stored;
  const session: Session = {
    id,
    kind: spec.role === 'conversation' || spec.role === 'member' ? spec.role : 'worker',
    tenant: decodeURIComponent(stored.tenant),
    user: spec.user ?? null,
    agent: spec.agent.name,
    team: teamOf(spec),
    address: addressOf(id, spec),
    mode: spec.mode,
    space: spec.space,
    state: STATES[stored.state],
    run: run ?? undefined,
    unread: stored.unread,
    createdAt: isoTime(stored.createdAt),
    lastActiveAt: isoTime(stored.activeAt),
  };
  return { session, spec, runUser: runUser === null ? undefined : decodeURIComponent(runUser) };
}
