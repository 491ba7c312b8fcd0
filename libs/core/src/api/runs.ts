import type { ParamValue } from '../documents.js';
import type { Budget, Delivery, Failure, Integer, Mode, PageQuery, Result, ResultStatus, Usage } from './common.js';

/** Takes exactly one of `agent`, `session`, `to` and `flow`. */
export interface StartRun {
  input: string;
  agent?: string;
  session?: string;
  to?: string;
  flow?: string;
  params?: Record<string, ParamValue>;
  mode?: Mode;
  space?: string;
  delivery?: Delivery;
  budget?: Budget;
}

export type RunStatus = 'running' | 'waiting' | 'completed' | 'failed' | 'cancelled';

interface RequestBase {
  id: string;
  run: string;
  session: string;
  agent: string;
  /** The run's user. */
  user: string;
  createdAt: string;
  expiresAt: string;
}

export interface Question extends RequestBase {
  type: 'question';
  question: string;
}

export interface Approval extends RequestBase {
  type: 'approval';
  tool: string;
  arguments: unknown;
  approvers: string[];
}

export type UserRequest = Question | Approval;

/** `answer` for a question; `approved`, with an optional `reason` that the model reads, for an approval. */
export interface Reply {
  answer?: string;
  approved?: boolean;
  reason?: string;
}

export interface Run {
  id: string;
  tenant: string;
  user: string;
  /** An agent, a flow, a team, or `team/agent`. */
  target: string;
  /** The session that the input went to, and its agent. For a flow, the flow's own id and name. */
  session: string;
  agent: string;
  mode: Mode;
  space?: string;
  status: RunStatus;
  output: string | null;
  error: Failure | null;
  usage: Usage;
  requests: UserRequest[];
  createdAt: string;
  lastProgressAt: string;
  endedAt: string | null;
}

export interface RunQuery extends PageQuery {
  tenant?: string;
  user?: string;
  status?: RunStatus;
  target?: string;
  /** Only open runs that have made no progress for this many seconds. */
  idleFor?: number;
  /** `age` is newest first, `tokens` is dearest first. */
  sort?: 'age' | 'tokens';
}

/** `input` is the client's message; `result` is a task that a Result woke. */
export type WorkKind = 'input' | 'delegate' | 'background' | 'subtask' | 'mail' | 'ask' | 'flow' | 'step' | 'result';

export interface WorkDescription {
  id: string;
  /** The piece that started this one. */
  parent: string | null;
  kind: WorkKind;
  target: string;
  prompt?: string;
  description?: string;
  delivery?: Delivery;
  /** For a flow step: its node, and in a fan-out its item, from 1. */
  node?: string;
  item?: Integer;
}

export interface Wait {
  /**
   * `slot`: a free worker. `mailbox`: the recipient is busy. `router`: the mail router. `work`: pieces that it started.
   * `retry`: the next attempt at a model call. `tenant`: the tenant is paused.
   */
  on: 'slot' | 'mailbox' | 'router' | 'model' | 'tools' | 'work' | 'user' | 'retry' | 'tenant';
  detail?: string;
}

/** One piece of a run's tree. */
export interface Piece extends WorkDescription {
  session: string;
  agent: string;
  status: 'running' | ResultStatus;
  /** Its own turns. For a flow, those of its steps. */
  usage: Usage;
  result?: Result;
  waitingFor?: Wait;
  startedAt: string;
  endedAt: string | null;
}
