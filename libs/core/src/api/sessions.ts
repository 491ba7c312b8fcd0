import type { ToolCall } from '../chat.js';
import type { Delivery, Integer, Mode, PageQuery } from './common.js';

export interface Session {
  id: string;
  kind: 'conversation' | 'member' | 'worker';
  tenant: string;
  /** Null for a member of a shared team. */
  user: string | null;
  agent: string;
  team?: string;
  /** What to write in a mail to reach it. */
  address: string;
  mode: Mode;
  space?: string;
  /** `queued` waits for a free worker, `waiting` for anything else. */
  state: 'idle' | 'queued' | 'running' | 'waiting';
  /** The run that its current task works for. */
  run?: string;
  unread: Integer;
  createdAt: string;
  lastActiveAt: string;
}

export interface SessionQuery extends PageQuery {
  /** Another tenant's sessions, for the operator. */
  tenant?: string;
  /** Another user's sessions, for an admin. */
  user?: string;
  kind?: Session['kind'];
  agent?: string;
  team?: string;
  mode?: Mode;
  space?: string;
}

/** A message of a transcript, whole, oldest first. */
export interface SessionMessage {
  index: Integer;
  role: 'user' | 'assistant' | 'tool';
  content: string | null;
  tool_calls?: ToolCall[];
  tool_call_id?: string;
}

export interface Mail {
  id: string;
  run: string;
  /** An address, or `user:x` for a client's input. */
  from: string;
  delivery: Delivery;
  message: string;
  status: 'waiting' | 'read' | 'withdrawn';
  sentAt: string;
}

export interface MailQuery extends PageQuery {
  status?: Mail['status'];
}

/** Which instance of a team is meant. */
export interface SpaceQuery {
  /** Another user's, for an admin. */
  user?: string;
  mode?: Mode;
  space?: string;
}

export interface MemoryEntry {
  key: string;
  value: string;
}
