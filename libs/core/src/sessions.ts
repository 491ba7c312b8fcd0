// What never changes about a run or a session. Stored as JSON.
import type { Identity } from './access.js';
import type { Delivery, Mode } from './api/common.js';
import type { AgentRef } from './catalog.js';
import type { ParamValue } from './documents.js';
import type { StepContract } from './flow/types.js';
import type { QueueName } from './jobs.js';

export interface RunSpec extends Identity {
  target: string;
  /** The agent of the session that it was sent to, and whether that is a conversation. */
  agent: string;
  conversation?: boolean;
  mode: Mode;
  space?: string;
  /** No one can answer a question or give an approval. */
  unattended?: boolean;
  /** The W3C `traceparent` that its turns continue. */
  trace?: string;
}

export type AgentRole =
  'conversation' | 'member' | 'background' | 'persistent' | 'subtask' | 'blocking' | 'step' | 'ask';

/** Whose a session is, within its tenant. A member of a shared team has no user. */
export interface Space {
  user?: string;
  mode: Mode;
  space?: string;
}

export interface AgentSession extends Space {
  role: AgentRole;
  /** For a member, `owner` is its team even if the agent is a standalone one. */
  agent: AgentRef;
  /** A fork shows its model the prompt and tools of the role that it was forked from. */
  face?: AgentRole;
  /** For a flow step. */
  contract?: StepContract;
  mayWaitForUser?: boolean;
}

export interface FlowSession extends Space {
  role: 'flow';
  flow: string;
  params: Record<string, ParamValue>;
  mayWaitForUser?: boolean;
}

/** Holds one turn's mails until the router has dealt with them. */
export interface CourierSession extends Space {
  role: 'courier';
  sender: { id: string; agent: string; team?: string };
  mails: { id: string; address: string; delivery: Delivery }[];
}

export type SessionSpec = AgentSession | FlowSession | CourierSession;

export function spaceOf({ user, mode, space }: Space): Space {
  return { user, mode, space };
}

/** Whether it outlives its task. Those that do are listed, and can be continued. */
export function isLasting({ role }: SessionSpec): boolean {
  return role === 'conversation' || role === 'member' || role === 'persistent';
}

/** The team whose rules, roster and memory the session has. */
export function teamOf(session: AgentSession): string | undefined {
  return (session.face ?? session.role) === 'member' ? session.agent.owner?.name : undefined;
}

export function nameOf(session: SessionSpec): string {
  if (session.role === 'courier') return session.sender.agent;
  return session.role === 'flow' ? session.flow : session.agent.name;
}

export function queueOf(session: SessionSpec): QueueName {
  if (session.role === 'courier') return session.mails[0]?.delivery === 'ask' ? 'mail-ask' : 'mail';
  if (session.role === 'flow') return 'flow';
  return session.role === 'conversation' ? 'coordinator' : 'worker';
}

/** The session that answers an ask in place of this one. */
export function askForkOf(session: AgentSession, user: string): AgentSession {
  return { ...spaceOf(session), user, role: 'ask', agent: session.agent, face: session.face ?? session.role };
}
