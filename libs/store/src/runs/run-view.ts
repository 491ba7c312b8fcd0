import type { Failure, Usage } from '#core/api/common';
import type { Run, UserRequest } from '#core/api/runs';
import type { RunSpec } from '#core/sessions';

type Timed<T> = T extends unknown
  ? Omit<T, 'createdAt' | 'expiresAt'> & { createdAt: number; expiresAt: number }
  : never;
export type StoredRequest = Timed<UserRequest>;

/** What lib/run-json.lua gives. */
export interface StoredRun {
  id: string;
  spec: RunSpec;
  session: string;
  status: 'completed' | 'failed' | 'cancelled' | null;
  /** Of the request that started it with an idempotency key. */
  fingerprint: string | null;
  output: string | null;
  error: Failure | null;
  usage: Usage;
  requests: StoredRequest[];
  createdAt: number;
  progressAt: number;
  endedAt: number | null;
}

export const isoTime = (ms: number): string => new Date(ms).toISOString();

export function toRequest(stored: StoredRequest): UserRequest {
  return { ...stored, createdAt: isoTime(stored.createdAt), expiresAt: isoTime(stored.expiresAt) };
}

export function toRun(stored: StoredRun): Run {
  const { tenant, user, target, agent, mode, space } = stored.spec;
  return {
    id: stored.id,
    tenant,
    user,
    target,
    session: stored.session,
    agent,
    mode,
    space,
    status: stored.status ?? (stored.requests.length > 0 ? 'waiting' : 'running'),
    output: stored.output,
    error: stored.error,
    usage: stored.usage,
    requests: stored.requests.map(toRequest),
    createdAt: isoTime(stored.createdAt),
    lastProgressAt: isoTime(stored.progressAt),
    endedAt: stored.endedAt === null ? null : isoTime(stored.endedAt),
  };
}
