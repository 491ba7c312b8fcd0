// Records as the scripts take them. They store what is `Json` without reading it, and a flag is 1 or missing.
import type { Failure, ResultStatus } from '#core/api/common';
import type { WorkKind } from '#core/api/runs';
import { isLasting, nameOf, queueOf, type SessionSpec } from '#core/sessions';
import type { Entry } from '#core/transcript';
import { escapeName } from '../keys.js';

export type Json = string;
export type Flag = 1 | undefined;

export const json = (value: unknown): Json => JSON.stringify(value);
export const flag = (isSet: unknown): Flag => (isSet ? 1 : undefined);

/** See lib/work.lua. */
export interface WorkRecord {
  id: string;
  kind: WorkKind | 'request';
  reply: 'run' | 'call' | 'notice' | 'failure';
  /** The position of the tool call that waits for it. */
  call?: number;
  text?: Json;
  target?: Json;
  /** Further members of its `work.started` event. */
  about?: Json;
  /** `{from, delivery}`. */
  mail?: Json;
  deadlineMs?: number;
  /** The error, or for an ask the receipt, that the deadline gives. */
  late?: Json;
  request?: Json;
  /** The escaped principals that may answer the request, with spaces between them. */
  audience?: string;
}

export interface Outcome {
  status: ResultStatus;
  output?: Json;
  error?: Json;
  /** A flow step's verdict and slots. */
  report?: Json;
}

export function completed(output: string, report?: object): Outcome {
  const members = report && json(report);
  return { status: 'completed', output: json(output), report: members === '{}' ? undefined : members };
}

export function failed({ code, message }: Failure, status: ResultStatus = 'failed'): Outcome {
  return { status, error: json({ code, message }) };
}

export function cancelled(message: string): Outcome {
  return failed({ code: 'cancelled', message }, 'cancelled');
}

export interface SessionOptions {
  /** Starts with the context of another session: up to `length`, or else up to its last complete turn. */
  fork?: { session: string; length?: number };
  history?: Entry[];
  /** Is not listed, and is deleted with its run. */
  transient?: boolean;
}

export interface SessionPlan {
  record: { id: string } & Record<string, string | Flag>;
  fork?: SessionOptions['fork'];
  history?: Json[];
}

export function sessionPlan(tenant: string, id: string, spec: SessionSpec, options: SessionOptions = {}): SessionPlan {
  const isListed = isLasting(spec) && !options.transient;
  return {
    record: {
      id,
      tenant: escapeName(tenant),
      user: spec.user && escapeName(spec.user),
      spec: json(spec),
      agent: json(nameOf(spec)),
      queue: queueOf(spec),
      lasting: flag(isLasting(spec)),
      listed: flag(isListed),
      expires: flag(isListed && spec.role !== 'member'),
      automatic: flag(spec.role === 'flow' || spec.role === 'courier'),
    },
    fork: options.fork,
    history: options.history?.length ? options.history.map(json) : undefined,
  };
}
