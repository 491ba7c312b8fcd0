import type { Delivery, Result } from './api/common.js';
import type { AssistantMessage, ChatMessage, ToolCall } from './chat.js';

const BODY_FIELDS = ['output', 'message', 'value', 'text', 'answer'];
const LONGEST_REST = 1000;

export interface MailEnvelope {
  type: 'mail';
  id: string;
  from: string;
  delivery: Delivery;
  message: string;
}

export type ResultEnvelope = { type: 'result'; id: string } & Result;

/** One stored message. A tool's result has no id: results follow their calls, in call order. */
export type Entry =
  | { user: string }
  | { assistant: AssistantMessage }
  | { tool: string | Record<string, unknown> }
  | { envelope: MailEnvelope | ResultEnvelope };

export function callsOf(entry: Entry | undefined): ToolCall[] {
  return (entry && 'assistant' in entry && entry.assistant.tool_calls) || [];
}

export function textOf(entry: Entry): string {
  if ('user' in entry) return entry.user;
  if ('assistant' in entry) return entry.assistant.content ?? '';
  if ('envelope' in entry) return JSON.stringify(entry.envelope);
  return typeof entry.tool === 'string' ? entry.tool : JSON.stringify(entry.tool);
}

/** One message for each entry. The entries must not begin with a tool's result. */
export function toMessages(entries: readonly Entry[]): ChatMessage[] {
  let calls: ToolCall[] = [];
  let answered = 0;
  return entries.map((entry): ChatMessage => {
    if ('tool' in entry) return { role: 'tool', tool_call_id: calls[answered++]?.id ?? '', content: textOf(entry) };
    if (!('assistant' in entry)) return { role: 'user', content: textOf(entry) };
    calls = callsOf(entry);
    answered = 0;
    return entry.assistant;
  });
}

/** The whole text of the latest tool result, Result or mail with this id. */
export function findText(entries: readonly Entry[], id: string): string | undefined {
  for (let index = entries.length - 1; index >= 0; index--) {
    const entry = entries[index] as Entry;
    if ('envelope' in entry && entry.envelope.id === id) return bodyOf(entry);
    const position = callsOf(entry).findIndex((call) => call.id === id);
    const result = position < 0 ? undefined : entries[index + 1 + position];
    if (result) return bodyOf(result);
  }
  return undefined;
}

/** The member of a JSON message that holds its long text, if there is one such member and the rest is short. */
export function bodyField(object: object): string | undefined {
  const field = BODY_FIELDS.find((name) => typeof Reflect.get(object, name) === 'string');
  return field && JSON.stringify({ ...object, [field]: '' }).length <= LONGEST_REST ? field : undefined;
}

export function objectOf(entry: Entry): object | undefined {
  if ('envelope' in entry) return entry.envelope;
  return 'tool' in entry && typeof entry.tool === 'object' ? entry.tool : undefined;
}

/** The part of an entry that is cut when it is too long, and that `ReadResult` pages through. */
export function bodyOf(entry: Entry): string {
  const object = objectOf(entry);
  const field = object && bodyField(object);
  return object && field ? (Reflect.get(object, field) as string) : textOf(entry);
}
