// What the holder of a session's lease can commit. commit.lua has a function for each type.
import type { LiveEvent } from '#core/api/events';
import type { Attempt } from '#core/attempts';
import type { CallState } from '#core/calls/order';
import type { AssistantMessage, TokenCount } from '#core/chat';
import { escapeName } from '../keys.js';
import { type Flag, type Json, json, type Outcome, type SessionPlan, type WorkRecord } from './records.js';
import type { Memo } from './session-store.js';

export interface Forwarding {
  work: string;
  /** The session, if it may have to be made, or else its id. */
  session?: SessionPlan;
  recipient?: string;
  /** The session that has to exist for this one to be forked from it. */
  fork?: string;
  sender: Json;
  to: Json;
  place: 'inbox' | 'queue';
  /** Lets the sender go on. Without it the sender waits for the Result. */
  receipt?: Json;
  reply?: WorkRecord['reply'];
  limit: number;
  gone: Outcome;
  full: Outcome;
}

export type Step =
  | { type: 'delta'; event: Json }
  | { type: 'spend'; line: string; tokens: TokenCount }
  | { type: 'say'; entry: Json; event: Json; calls?: { state: CallState; head: Json; arguments: Json }[] }
  | { type: 'remind'; text: Json }
  | { type: 'note'; memo?: Json; attempt?: Json; from?: number }
  | { type: 'holdBack'; count: number }
  | { type: 'mark'; call: number; state: CallState }
  | { type: 'resolve'; call: number; result: Json }
  | { type: 'memory'; call: number; scope: string; action: string; key?: Json; value?: Json }
  | { type: 'request'; work: WorkRecord }
  | { type: 'start'; work: WorkRecord; session: SessionPlan; call?: number; receipt?: Json }
  | { type: 'start'; work: WorkRecord; outcome: Outcome }
  | { type: 'post'; session: SessionPlan; mails: WorkRecord[] }
  | ({ type: 'forward' } & (Forwarding | { work: string; outcome: Outcome }))
  | { type: 'cancel'; work: string; outcome: Outcome; call?: number; done?: Json; unknown?: Json }
  /** Ends the task, unless it has more to wait for or to read. */
  | { type: 'answer'; outcome: Outcome }
  | { type: 'finish'; outcome: Outcome; afterCalls?: Flag }
  | { type: 'sleep'; ms: number }
  /** There is nothing to do until something arrives. */
  | { type: 'rest' }
  /** The next holder is to look at the open calls. */
  | { type: 'handBack' };

/** A part of a stored event. */
const values = (...each: unknown[]): Json => json(each).slice(1, -1);

export function delta(event: LiveEvent): Step {
  return { type: 'delta', event: json(event) };
}

export function spend(agent: string, model: string, tokens: TokenCount): Step {
  return { type: 'spend', line: `${escapeName(agent)}:${escapeName(model)}`, tokens };
}

/** `states` has the state in which each of the message's calls begins. */
export function say(message: AssistantMessage, tokens: TokenCount, states: CallState[] = []): Step {
  return {
    type: 'say',
    entry: json({ assistant: message }),
    event: values(message.content, tokens.inputTokens, tokens.outputTokens),
    calls: message.tool_calls?.map(({ id, function: called }, position) => ({
      state: states[position] ?? 'w',
      head: values(id, called.name),
      arguments: json(called.arguments),
    })),
  };
}

/** `from` is where the transcript goes on after the memo's summary. */
export function note({ memo, attempt, from }: { memo?: Memo; attempt?: Attempt; from?: number }): Step {
  return { type: 'note', memo: memo && json(memo), attempt: attempt && json(attempt), from };
}

export function resolve(call: number, result: string | object): Step {
  return { type: 'resolve', call, result: json(result) };
}
