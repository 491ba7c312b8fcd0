import type { Delivery, Result, Usage } from './common.js';
import type { Run, UserRequest, WorkDescription } from './runs.js';

export interface EventSource {
  session: string;
  agent: string;
  at: string;
}

/** The data of each stored event, by its type. `work` is the id of a piece in the run's tree. */
export interface StoredEventData {
  'run.started': EventSource & { run: string };
  /** A prompt or input that a session read, or what its model said. Tool calls follow as their own events. */
  message: EventSource & { work: string; role: 'user' | 'assistant'; content: string | null; usage?: Usage };
  'tool.called': EventSource & { id: string; name: string; arguments: string };
  'tool.returned': EventSource & { id: string; name: string; result: string };
  /** Its session is the one that does the work. */
  'work.started': EventSource & WorkDescription;
  'work.ended': EventSource & { id: string } & Result;
  'mail.sent': EventSource & { id: string; from: string; to: string; delivery: Delivery; message: string };
  'mail.read': EventSource & { id: string };
  'request.opened': UserRequest & { at: string };
  'request.closed': EventSource & { id: string; outcome: RequestOutcome; by?: string };
  'run.ended': Run;
}

export type RequestOutcome = 'answered' | 'approved' | 'denied' | 'expired' | 'cancelled';

/** Sent only to those who listen at that moment. */
export interface LiveEventData {
  delta: { session: string; text: string };
  'delta.reset': { session: string };
}

export type StoredEvent = {
  [Type in keyof StoredEventData]: { id: string; type: Type; data: StoredEventData[Type] };
}[keyof StoredEventData];

export type LiveEvent = {
  [Type in keyof LiveEventData]: { id?: undefined; type: Type; data: LiveEventData[Type] };
}[keyof LiveEventData];

export type RunEvent = StoredEvent | LiveEvent;

/** The comment that ends a stream which was asked for what follows `run.ended`. A mere close could be a stop. */
export const NOTHING_FOLLOWS = 'ended';
