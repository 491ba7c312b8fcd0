import type { Failure } from './api/common.js';
import type { AgentDocument } from './documents.js';

const FIRST_BACKOFF_MS = 500;
const LONGEST_BACKOFF_MS = 15_000;
const MOST_OVERFLOWS = 10;

/** How the current model call has gone so far. Empty before its first try. */
export interface Attempt {
  /** Which of the agent's models is being tried. */
  model?: number;
  /** Why the models before it were given up. */
  givenUp?: string[];
  /** Passing faults of that model, when the first one came, and what the last one said. */
  faults?: number;
  since?: number;
  reason?: string;
  /** How often it has found the request too long, and the size of the last such request. */
  overflows?: number;
  tooLong?: number;
}

export type NextAttempt = { type: 'again'; attempt: Attempt; afterMs: number } | { type: 'fail'; error: Failure };

export interface Setback {
  attempt: Attempt;
  models: readonly string[];
  message: string;
}

/** The agent's models in order of preference, or why it has none. */
export function modelsOf(
  { model }: AgentDocument,
  defaultModel: string | undefined,
  allowed: readonly string[] | null,
): string[] | Failure {
  const wanted = typeof model === 'object' ? [model.preferred, ...(model.fallbacks ?? [])] : [model ?? defaultModel];
  const named = [...new Set(wanted)].filter((name): name is string => Boolean(name));
  if (named.length === 0) {
    return {
      code: 'model_error',
      message: 'The agent has no model. Set `model` in its agent.json, or set BATON_MODEL.',
    };
  }
  const usable = allowed ? named.filter((name) => allowed.includes(name)) : named;
  if (usable.length > 0) return usable;
  const message = `The tenant may not use the model "${named[0]}". It may use: ${allowed?.join(', ') || 'none'}.`;
  return { code: 'model_not_allowed', message };
}

/** Goes on to the next model, or gives up and says what was wrong with each. */
export function afterRefusal({ attempt, models, message }: Setback): NextAttempt {
  const model = attempt.model ?? 0;
  const givenUp = [...(attempt.givenUp ?? []), `Model "${models[model]}": ${message}`];
  if (model + 1 < models.length) return { type: 'again', attempt: { model: model + 1, givenUp }, afterMs: 0 };
  return { type: 'fail', error: { code: 'model_error', message: givenUp.join('\n') } };
}

export interface RetryClock {
  now: number;
  retryMs: number;
  /** From 0 to 1. */
  jitter: number;
  /** How long the provider has asked us to stay away. */
  pauseMs?: number;
}

/** Backs off for as long as the model's time lasts. */
export function afterFault(setback: Setback, { now, retryMs, jitter, pauseMs }: RetryClock): NextAttempt {
  const { since = now, faults = 0 } = setback.attempt;
  const leftMs = since + retryMs - now;
  const giveUp = (why: string): NextAttempt => afterRefusal({ ...setback, message: `${setback.message} (${why})` });
  if (pauseMs && pauseMs > leftMs) return giveUp(`the provider asks for a pause of ${Math.ceil(pauseMs / 1000)} s`);
  if (leftMs <= 0) return giveUp(`after trying for ${Math.round((now - since) / 1000)} s`);
  const backoffMs = Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** faults) * (0.5 + jitter / 2);
  const afterMs = pauseMs === undefined ? Math.min(backoffMs, leftMs) : pauseMs + jitter * FIRST_BACKOFF_MS;
  const attempt = {
    ...setback.attempt,
    since,
    faults: faults + 1,
    reason: setback.message.slice(0, 300).toWellFormed(),
  };
  return { type: 'again', attempt, afterMs: Math.ceil(afterMs) };
}

/** Tries again with less, for as long as there is less to send. */
export function afterOverflow(setback: Setback, tokens: number): NextAttempt {
  const { overflows = 0, tooLong = Infinity } = setback.attempt;
  if (tokens >= tooLong || overflows >= MOST_OVERFLOWS) return afterRefusal(setback);
  return { type: 'again', attempt: { ...setback.attempt, overflows: overflows + 1, tooLong: tokens }, afterMs: 0 };
}
