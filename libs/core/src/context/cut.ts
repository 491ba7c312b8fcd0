import type { ChatMessage } from '../chat.js';
import { bodyField, bodyOf, callsOf, type Entry, objectOf, toMessages } from '../transcript.js';
import { clip, tokensIn } from './tokens.js';

/** Shares of the context window. */
const ONE_RESULT = 0.25;
const ONE_TURN = 0.45;
const ONE_PAGE = 0.15;
const SHORTEST_CUT_TOKENS = 40;

export interface Window {
  tokens: number;
  /** Mail is cut only once the provider has refused a request as too long: until then the window is a guess. */
  confirmed: boolean;
}

function cut(entry: Entry, id: string, tokens: number): string {
  const body = bodyOf(entry);
  const shown = clip(body, tokens);
  const note =
    `Cut after ${shown.length} of ${body.length} characters. ` +
    `Call ReadResult with id ${JSON.stringify(id)} and offset ${shown.length} for the rest.`;
  const object = objectOf(entry);
  const field = object && bodyField(object);
  return JSON.stringify(field ? { ...object, [field]: shown, note } : { id, text: shown, note });
}

/** The most that each of one turn's results may have, so that short ones stay whole and all of them fit. */
function fairShare(sizes: number[], window: number): number {
  let left = window * ONE_TURN;
  const ascending = sizes.toSorted((a, b) => a - b);
  for (const [index, size] of ascending.entries()) {
    const share = Math.min(window * ONE_RESULT, left / (sizes.length - index));
    if (size > share) return Math.max(SHORTEST_CUT_TOKENS, share);
    left -= size;
  }
  return Infinity;
}

/** One message for each entry, with long results cut. The same entries always give the same bytes. */
export function toContext(entries: readonly Entry[], window: Window): ChatMessage[] {
  const messages = toMessages(entries);
  const sizeAt = (index: number): number => tokensIn(messages[index]?.content ?? '');
  const cutTo = (index: number, id: string, tokens: number): void => {
    const [entry, message] = [entries[index], messages[index]];
    if (!entry || !message || tokens === Infinity || sizeAt(index) <= tokens) return;
    messages[index] = { ...message, content: cut(entry, id, tokens) };
  };

  entries.forEach((entry, index) => {
    if ('envelope' in entry) {
      if (entry.envelope.type === 'result' || window.confirmed)
        cutTo(index, entry.envelope.id, window.tokens * ONE_RESULT);
    } else if ('assistant' in entry) {
      const calls = callsOf(entry);
      // Some providers refuse a message with nothing in it.
      if (calls.length === 0 && !entry.assistant.content?.trim())
        messages[index] = { ...entry.assistant, content: '(no reply)' };
      if (calls.length === 0) return;
      const share = fairShare(
        calls.map((_, position) => sizeAt(index + 1 + position)),
        window.tokens,
      );
      calls.forEach((call, position) => cutTo(index + 1 + position, call.id, share));
    }
  });
  return messages;
}

/** What `ReadResult` gives. */
export function pageOf(id: string, whole: string, offset: number, window: Window): Record<string, unknown> {
  const text = clip(whole.slice(offset), window.tokens * ONE_PAGE);
  const end = offset + text.length;
  return {
    status: 'completed',
    id,
    offset,
    length: whole.length,
    text,
    ...(end < whole.length && { nextOffset: end }),
  };
}
