// From a client's messages to a run's input.
import { refuseErrors } from '#catalog/findings';
import type { Entry } from '#core/transcript';
import type { MessageFields } from './completion.fields.js';

const isInstruction = ({ role }: MessageFields): boolean => role === 'system' || role === 'developer';

function textOf({ content, name }: MessageFields): string {
  return name === undefined ? content : `${name}: ${content}`;
}

function toEntry(message: MessageFields): Entry {
  const text = textOf(message);
  if (message.role === 'assistant') return { assistant: { role: 'assistant', content: text } };
  // The system prompt is the agent's own, so a caller's instructions weigh no more than its other words.
  return { user: isInstruction(message) ? `Instructions for this conversation:\n${text}` : text };
}

/** The user's last message, and the others that say something. */
function split(messages: MessageFields[]): [MessageFields, MessageFields[]] {
  const last = messages.findLast((message) => !isInstruction(message));
  if (last?.role !== 'user' || last.content === '') {
    refuseErrors('invalid_request', [{ path: 'messages', message: 'must end with a user message that has text.' }]);
  }
  return [last as MessageFields, messages.filter((message) => message !== last && message.content.trim() !== '')];
}

export function asConversation(messages: MessageFields[]): { input: string; history: Entry[] } {
  const [last, earlier] = split(messages);
  return { input: textOf(last), history: earlier.map(toEntry) };
}

/** A flow has no conversation, so its task holds all the messages. */
export function asTask(messages: MessageFields[]): string {
  const [last, earlier] = split(messages);
  if (earlier.length === 0) return textOf(last);
  return [...earlier, last].map((message) => `[${message.role}] ${textOf(message)}`).join('\n\n');
}
