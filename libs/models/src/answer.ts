import type { AssistantMessage, ModelOutcome, TokenCount } from '#core/chat';
import { isRecord } from './json.js';
import { type CallFragment, ToolCallJoiner } from './tool-calls.js';

interface Delta {
  content?: string | { type?: string; text?: string }[] | null;
  refusal?: string | null;
  reasoning_content?: string | null;
  reasoning?: string | null;
  reasoning_details?: Record<string, unknown>[] | null;
  extra_content?: unknown;
  tool_calls?: CallFragment[] | null;
}

/** A streamed chunk, or a whole completion, which has `message` in place of `delta`. */
export interface Chunk {
  choices?: { index?: number; delta?: Delta; message?: Delta; finish_reason?: string | null; error?: unknown }[] | null;
  usage?: { prompt_tokens?: number; completion_tokens?: number; total_tokens?: number } | null;
  error?: unknown;
  object?: string;
}

const BROKE_OFF = /error|abort|insufficient_system_resource|malformed|unexpected_tool_call/i;
const FILTERED = /content_filter|safety|recitation|prohibited|blocklist|refusal/i;
const OUT_OF_TOKENS = /length|max_tokens|context_window/i;
/** An answer that ran out of tokens this close to the window was stopped by the window, not by an output limit. */
const FULL_WINDOW = 0.98;

/** Gathers chunks into one answer. */
export class Answer {
  finishReason: string | undefined;
  private text = '';
  private reasoningContent: string | undefined;
  private reasoning = '';
  private readonly reasoningDetails: Record<string, unknown>[] = [];
  private extraContent: unknown;
  private calls: ToolCallJoiner | undefined;
  private tokens: TokenCount | undefined;

  constructor(private readonly onText: (text: string) => void) {}

  add({ choices, usage }: Chunk): void {
    if (usage) this.tokens = tokensOf(usage) ?? this.tokens;
    for (const choice of choices ?? []) {
      if (choice.index && choices?.length !== 1) continue;
      const delta = choice.delta ?? choice.message;
      if (delta) this.addDelta(delta);
      if (choice.finish_reason) this.finishReason = choice.finish_reason;
    }
  }

  outcome(contextWindow: number): ModelOutcome {
    const reason = this.finishReason;
    if (!reason) return { kind: 'retry', message: 'the answer ended before it was complete' };
    if (BROKE_OFF.test(reason)) return { kind: 'retry', message: `the answer broke off (${reason})` };
    if (FILTERED.test(reason)) return unfinished(`the provider withheld the answer (${reason})`);

    const cutOff = OUT_OF_TOKENS.test(reason);
    const calls = this.calls?.finish(cutOff) ?? [];
    if (cutOff) {
      const { inputTokens = 0, outputTokens = 0 } = this.tokens ?? {};
      // An answer that is longer than its request has run away, and a shorter request would not help.
      if (inputTokens + outputTokens >= contextWindow * FULL_WINDOW && inputTokens > outputTokens) {
        return { kind: 'overflow', message: 'the answer filled the context' };
      }
      // A call that was cut has broken arguments: it does not run, and the model is told and can do better.
      if (calls.length === 0) {
        const advice = 'raise max_tokens or max_completion_tokens in the "body" of its entry, or ask for less';
        return unfinished(`the answer was cut off at the output limit (${reason}): ${advice}`);
      }
    }
    if (calls.some((call) => !call.function.name)) return { kind: 'retry', message: 'a tool call had no name' };

    const message: AssistantMessage = { role: 'assistant', content: this.text || (calls.length > 0 ? null : '') };
    if (calls.length > 0) message.tool_calls = calls;
    if (this.reasoningContent !== undefined) message.reasoning_content = this.reasoningContent;
    if (this.reasoningDetails.length > 0) message.reasoning_details = this.reasoningDetails;
    // Ollama and vLLM have only this field. Others repeat in it what is already kept above.
    else if (this.reasoning && !this.reasoningContent && calls.length > 0) message.reasoning = this.reasoning;
    if (this.extraContent) message.extra_content = this.extraContent;
    return { kind: 'answer', message, tokens: this.tokens };
  }

  private addDelta(delta: Delta): void {
    const text = textOf(delta.content) || delta.refusal;
    if (text) {
      this.text += text;
      this.onText(text);
    }
    if (typeof delta.reasoning_content === 'string') {
      this.reasoningContent = (this.reasoningContent ?? '') + delta.reasoning_content;
    }
    if (typeof delta.reasoning === 'string') this.reasoning += delta.reasoning;
    for (const detail of delta.reasoning_details ?? []) this.addReasoningDetail(detail);
    if (delta.extra_content) this.extraContent = delta.extra_content;
    if (delta.tool_calls) (this.calls ??= new ToolCallJoiner()).add(delta.tool_calls);
  }

  /** OpenRouter streams a block of reasoning in pieces, and its signature holds only for the whole block. */
  private addReasoningDetail(detail: Record<string, unknown>): void {
    const field = detail.type === 'reasoning.text' ? 'text' : detail.type === 'reasoning.summary' ? 'summary' : '';
    const open = this.reasoningDetails.at(-1);
    if (!field || !open || open.type !== detail.type || open.index !== detail.index) {
      this.reasoningDetails.push(detail);
      return;
    }
    open[field] = `${open[field] ?? ''}${detail[field] ?? ''}`;
    for (const name of ['signature', 'id', 'format']) if (detail[name]) open[name] = detail[name];
  }
}

function unfinished(message: string): ModelOutcome {
  return { kind: 'refused', message, unfinished: true };
}

function textOf(content: Delta['content']): string {
  if (!Array.isArray(content)) return content ?? '';
  return content.map((part) => (isRecord(part) && part.type === 'text' ? part.text : '')).join('');
}

function tokensOf(usage: NonNullable<Chunk['usage']>): TokenCount | undefined {
  const count = (value: unknown): number => (Number.isSafeInteger(value) ? Math.max(0, value as number) : 0);
  const inputTokens = count(usage.prompt_tokens);
  // Gemini counts thinking only in the total.
  const outputTokens = Math.max(count(usage.completion_tokens), count(usage.total_tokens) - inputTokens);
  return inputTokens + outputTokens > 0 ? { inputTokens, outputTokens } : undefined;
}
