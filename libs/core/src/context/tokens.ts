import type { ChatMessage } from '../chat.js';

/** A little less than most tokenizers get from English, and about what they get from Chinese or code. */
export const BYTES_PER_TOKEN = 3.5;
const MESSAGE_OVERHEAD_BYTES = 30;

export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

export function tokensInMessage(message: ChatMessage): number {
  let bytes = MESSAGE_OVERHEAD_BYTES + Buffer.byteLength(message.content ?? '');
  if (message.role === 'assistant') {
    bytes += Buffer.byteLength(message.reasoning_content ?? '');
    for (const { function: called } of message.tool_calls ?? []) {
      bytes += 3 * MESSAGE_OVERHEAD_BYTES + called.name.length + Buffer.byteLength(called.arguments);
    }
  }
  return Math.ceil(bytes / BYTES_PER_TOKEN);
}

/** The longest start of the text that has about this many tokens. Never splits a character. */
export function clip(text: string, tokens: number): string {
  const bytes = Math.floor(tokens * BYTES_PER_TOKEN);
  const start = text.slice(0, bytes + 1);
  return start.slice(0, new TextEncoder().encodeInto(start, new Uint8Array(bytes)).read);
}
