import type { ChatMessage } from '../chat.js';
import { bodyField, bodyOf, callsOf, type Entry, objectOf, toMessages } from '../transcript.js';
import { clipForJson, tokensIn } from './tokens.js';

/** Shares of the context window. */
const ONE_RESULT = 0.25;
const ONE_TURN = 0.45;
const ONE_PAGE = 0.15;
const SHORTEST_CUT_TOKENS = 10;

export interface Window {
  tokens: number;
  /** Mail is cut only once the provider has refused a request as too long: until then the window is a guess. */
  confirmed: boolean;
}

type Page = { status: 'completed'; id: string; offset: number; length: number; text: string; nextOffset?: number };

function isPage(object: object | undefined): object is Page {
  return object !== undefined && 'offset' in object && 'text' in object;
}

function withBody(entry: Entry, id: string, shown: string): string {
  const object = objectOf(entry);
  // A page that is cut becomes a shorter page, so that following `nextOffset` skips nothing.
  if (isPage(object)) return JSON.stringify({ ...object, text: shown, nextOffset: object.offset + shown.length });
  const note =
    `Cut after ${shown.length} of ${bodyOf(entry).length} characters. ` +
    `Call ReadResult with id ${JSON.stringify(id)} and offset ${shown.length} for the rest.`;
  const field = object && bodyField(object);
  if (field) return JSON.stringify({ ...object, [field]: shown, note });
  const { type, status, from } = (object ?? {}) as Record<string, unknown>;
  return JSON.stringify({ type, id, status, from, text: shown, note });
}

function cut(entry: Entry, id: string, tokens: number): string {
  const room = Math.max(SHORTEST_CUT_TOKENS, tokens - tokensIn(withBody(entry, id, '')));
  return withBody(entry, id, clipForJson(bodyOf(entry), room));
}

/** The most that each of one turn's results may have, so that short ones stay whole and all of them fit. */
function fairShare(sizes: number[], window: number): number {
  let left = window * ONE_TURN;
  const ascending = sizes.toSorted((a, b) => a - b);
  for (const [index, size] of ascending.entries()) {
    const share = Math.min(window * ONE_RESULT, left / (sizes.length - index));
    if (size > share) return share;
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
    const content = cut(entry, id, tokens);
    if (tokensIn(content) < sizeAt(index)) messages[index] = { ...message, content };
  };

  entries.forEach((entry, index) => {
    if ('envelope' in entry) {
      if (entry.envelope.type === 'result' || window.confirmed)
        cutTo(index, entry.envelope.id, window.tokens * ONE_RESULT);
    } else if ('assistant' in entry) {
      const calls = callsOf(entry);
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
export function pageOf(id: string, whole: string, offset: number, window: Window): Page {
  const text = clipForJson(whole.slice(offset), window.tokens * ONE_PAGE);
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
