import type { ChatMessage } from '../chat.js';

/** A little less than most tokenizers get from English, and about what they get from Chinese or code. */
export const BYTES_PER_TOKEN = 3.5;
const MESSAGE_OVERHEAD_BYTES = 30;
const GAP = '\n[a long part is left out here]\n';

export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

export function tokensInMessage(message: ChatMessage): number {
  let bytes = MESSAGE_OVERHEAD_BYTES + Buffer.byteLength(message.content ?? '');
  if (message.role === 'assistant') {
    bytes += Buffer.byteLength(message.reasoning_content ?? message.reasoning ?? '');
    for (const { function: called } of message.tool_calls ?? []) {
      bytes += 3 * MESSAGE_OVERHEAD_BYTES + called.name.length + Buffer.byteLength(called.arguments);
    }
  }
  return Math.ceil(bytes / BYTES_PER_TOKEN);
}

/** The longest start of the text that has about this many tokens. Never splits a character. */
export function clip(text: string, tokens: number): string {
  const bytes = Math.max(0, Math.floor(tokens * BYTES_PER_TOKEN));
  const start = text.slice(0, bytes + 1);
  return start.slice(0, new TextEncoder().encodeInto(start, new Uint8Array(bytes)).read);
}

/** Like `clip`, for text that goes into a JSON string, where a character may take six. */
export function clipForJson(text: string, tokens: number): string {
  let shown = clip(text, tokens);
  for (let size; shown && (size = tokensIn(JSON.stringify(shown))) > tokens;) {
    shown = clip(shown, Math.floor((tokensIn(shown) * tokens) / size) - 1);
  }
  return shown;
}

/** Leaves out the middle, because what a long text asks for tends to stand at one of its ends. */
export function clipMiddle(text: string, tokens: number): string {
  if (tokensIn(text) <= tokens) return text;
  const half = (tokens - tokensIn(GAP)) / 2;
  const bytes = Buffer.from(text);
  return clip(text, half) + GAP + bytes.toString('utf8', bytes.length - Math.floor(half * BYTES_PER_TOKEN));
}
