import type { ChatMessage, ToolCall, ToolSpec } from '#core/chat';
import { isRecord, parseJson } from './json.js';

export interface RequestBody {
  model: string;
  messages: ChatMessage[];
  [field: string]: unknown;
}

/** `extra` is the entry's `body`, in which a null takes a field away. */
export function requestBody(
  model: string,
  messages: ChatMessage[],
  tools: ToolSpec[],
  extra: Record<string, unknown> = {},
): RequestBody {
  const body: RequestBody = { model, stream: true, stream_options: { include_usage: true }, messages };
  for (const name in extra) body[name] = extra[name] ?? undefined;
  body.model = model;
  body.messages = messages.map(acceptable);
  if (tools.length > 0) body.tools = tools;
  else body.tools = body.tool_choice = body.parallel_tool_calls = undefined;
  if (!body.stream) body.stream_options = undefined;
  return body;
}

/** A transcript keeps what was said. This is the nearest thing to it that strict providers take. */
function acceptable(message: ChatMessage): ChatMessage {
  if (message.content && !message.content.isWellFormed()) {
    message = { ...message, content: message.content.toWellFormed() };
  }
  if (message.role !== 'assistant') return message;
  if (message.tool_calls) return { ...message, tool_calls: message.tool_calls.map(acceptableCall) };
  return message.content?.trim() ? message : { ...message, content: '(no answer)' };
}

/** Providers check the name and parse the arguments of every earlier call, even of one that was refused. */
function acceptableCall(call: ToolCall): ToolCall {
  const name = call.function.name.replace(/[^\w-]/g, '_').slice(0, 64);
  const args = call.function.arguments.toWellFormed();
  return {
    ...call,
    function: { name, arguments: isRecord(parseJson(args)) ? args : JSON.stringify({ invalid_json: args }) },
  };
}
