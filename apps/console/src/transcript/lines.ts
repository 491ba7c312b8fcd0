import type { Delivery } from '#core/api/common';
import type { SessionMessage } from '#core/api/sessions';
import { jsonObjectIn } from '../lib/format.js';

/** One thing that a session read, said or did, whether it comes from a run's events or from a stored transcript. */
export type Line = { key: string } & (
  | { type: 'user' | 'assistant'; text: string }
  | { type: 'mail'; from: string; delivery: Delivery; text: string }
  | { type: 'result'; target: string; text: string }
  | { type: 'tool'; name: string; arguments: string; result?: string }
);

function lineOfUser(key: string, text: string): Line {
  const { type, from, delivery, message, target } = jsonObjectIn(text) ?? {};
  if (type === 'result' && typeof target === 'string') return { key, type, target, text };
  if (type === 'mail' && typeof from === 'string' && typeof message === 'string') {
    return { key, type, from, delivery: delivery as Delivery, text: message };
  }
  return { key, type: 'user', text };
}

export function linesOf(messages: SessionMessage[]): Line[] {
  return messages.flatMap(({ index, role, content, tool_calls: calls = [] }, position): Line[] => {
    if (role === 'tool') return [];
    if (role === 'user') return [lineOfUser(`${index}`, content ?? '')];
    // Results follow their calls, in call order.
    const tools = calls.map(({ function: called }, nth): Line => {
      const result = messages[position + 1 + nth]?.content ?? undefined;
      return { key: `${index}.${nth}`, type: 'tool', ...called, result };
    });
    return content ? [{ key: `${index}`, type: 'assistant', text: content }, ...tools] : tools;
  });
}
