// What goes to a model and what comes back, in the chat completions format.

export interface ToolCall {
  id: string;
  type: 'function';
  function: { name: string; arguments: string };
  /** The provider's own data, which it needs back. */
  extra_content?: unknown;
}

export interface AssistantMessage {
  role: 'assistant';
  content: string | null;
  tool_calls?: ToolCall[];
  reasoning_content?: string;
  reasoning?: string;
  reasoning_details?: unknown[];
  extra_content?: unknown;
}

export type ChatMessage =
  | { role: 'system' | 'user'; content: string }
  | { role: 'tool'; tool_call_id: string; content: string }
  | AssistantMessage;

export interface ToolSpec {
  type: 'function';
  function: { name: string; description: string; parameters: Record<string, unknown> };
}

export interface TokenCount {
  inputTokens: number;
  outputTokens: number;
}

/** How one attempt at a model call ended. */
export type ModelOutcome =
  /** `tokens` is missing when the provider sent no usage. */
  | { kind: 'answer'; message: AssistantMessage; tokens?: TokenCount }
  /** A passing fault. */
  | { kind: 'retry'; message: string; retryAfterMs?: number }
  /** The request was too long. `contextWindow` is the limit, if the provider named it. */
  | { kind: 'overflow'; message: string; contextWindow?: number }
  /** Trying again would not help. With `unfinished`, the request was taken, and its answer cut off or withheld. */
  | { kind: 'refused'; message: string; unfinished?: true };
