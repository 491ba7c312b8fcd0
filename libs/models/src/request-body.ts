import type { AssistantMessage, ChatMessage, ToolCall, ToolSpec } from '#core/chat';
import { isRecord, parseJson } from './json.js';

/** Fields that one provider needs and another refuses, as after a fallback. */
export const OPTIONAL_FIELDS = ['stream_options', 'reasoning_content', 'reasoning_details', 'extra_content'] as const;
export type OptionalField = (typeof OPTIONAL_FIELDS)[number];

export interface RequestParts {
  model: string;
  messages: ChatMessage[];
  tools: ToolSpec[];
  /** The entry's `body`. A null takes a field away. */
  extra: Record<string, unknown> | undefined;
  without: readonly OptionalField[];
}

export function requestBody({ model, messages, tools, extra, without }: RequestParts): Record<string, unknown> {
  const body: Record<string, unknown> = { stream: true, stream_options: { include_usage: true } };
  for (const name in extra) body[name] = extra[name] ?? undefined;
  body.model = model;
  body.messages = messages.map((message) => acceptable(message, without));
  if (tools.length > 0) body.tools = tools;
  else body.tools = body.tool_choice = body.parallel_tool_calls = undefined;
  if (!body.stream || without.includes('stream_options')) body.stream_options = undefined;
  return body;
}

/** A transcript keeps what was said. This is the nearest thing to it that strict providers take. */
function acceptable(message: ChatMessage, without: readonly OptionalField[]): ChatMessage {
  if (message.content && !message.content.isWellFormed()) {
    message = { ...message, content: message.content.toWellFormed() };
  }
  if (message.role !== 'assistant') return message;
  const sent: AssistantMessage = { ...message };
  if (sent.tool_calls) sent.tool_calls = sent.tool_calls.map((call) => acceptableCall(call, without));
  else if (!sent.content?.trim()) sent.content = '(no answer)';
  for (const field of without) if (field !== 'stream_options') sent[field] = undefined;
  return sent;
}

/** Servers that render the transcript through a template parse every call's arguments, even those that were refused. */
function acceptableCall(call: ToolCall, without: readonly OptionalField[]): ToolCall {
  const { name, arguments: args } = call.function;
  return {
    ...call,
    function: {
      name: name.replace(/[^\w-]/g, '_').slice(0, 64),
      arguments: isRecord(parseJson(args))
        ? args.toWellFormed()
        : JSON.stringify({ invalid_json: args.toWellFormed() }),
    },
    extra_content: without.includes('extra_content') ? undefined : call.extra_content,
  };
}
