import { randomUUID } from 'node:crypto';
import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ToolCall } from '#core/chat';
import type { RequestBody } from './scripted-request.js';

export interface ScriptedCall {
  name: string;
  /** A string is sent as it is, so it may be broken JSON. */
  args: unknown;
}

/** Writes the response itself. */
export type RawReply = (response: ServerResponse) => unknown;

/** In a list, text goes with the calls, as a remark before them. */
export type ScriptedReply = string | ScriptedCall | (string | ScriptedCall)[] | RawReply;

const EVENT_STREAM = { 'content-type': 'text/event-stream' };
const JSON_BODY = { 'content-type': 'application/json' };
const DONE = 'data: [DONE]\n\n';
const HEAD = { id: 'chatcmpl-stand-in', object: 'chat.completion.chunk', created: 0, model: 'stand-in' };
const CHARACTERS_PER_TOKEN = 4;

export function call(name: string, args: unknown = {}): ScriptedCall {
  return { name, args };
}

export function chunk(delta: object, finishReason: string | null = null): object {
  return { ...HEAD, choices: [{ index: 0, delta, finish_reason: finishReason }] };
}

/** An error in OpenAI's shape, from a message; an object is the whole body. */
export function httpError(
  status: number,
  error: string | object = 'Scripted failure.',
  headers: OutgoingHttpHeaders = {},
): RawReply {
  const body = typeof error === 'string' ? { error: { message: error } } : error;
  return (response) => response.writeHead(status, { ...JSON_BODY, ...headers }).end(JSON.stringify(body));
}

/**
 * Streams exactly these chunks; a string is written as it is. The stream then ends with `[DONE]`, ends without it,
 * loses its connection, or stays open and silent.
 */
export function rawChunks(chunks: (object | string)[], ending: 'done' | 'end' | 'drop' | 'hang' = 'done'): RawReply {
  return (response) => {
    const text = chunks.map((each) => (typeof each === 'string' ? each : eventOf(each))).join('');
    response.writeHead(200, EVENT_STREAM);
    if (ending === 'done' || ending === 'end') response.end(ending === 'done' ? text + DONE : text);
    else response.write(text, () => ending === 'drop' && response.destroy());
  };
}

/** Usage is one token for every four bytes of the request, and for every four characters of the answer. */
export async function writeAnswer(
  response: ServerResponse,
  reply: Exclude<ScriptedReply, RawReply>,
  { stream, stream_options }: RequestBody,
  { requestBytes, wordDelayMs }: { requestBytes: number; wordDelayMs?: number },
): Promise<void> {
  const parts = [reply].flat();
  const text = parts.filter((part) => typeof part === 'string').join('');
  const calls = parts.filter((part) => typeof part !== 'string').map(toolCallOf);
  const finishReason = calls.length > 0 ? 'tool_calls' : 'stop';
  const answerLength = calls.reduce((sum, each) => sum + each.function.arguments.length, text.length);
  const usage = usageOf(requestBytes, answerLength);
  const message = {
    role: 'assistant',
    content: text,
    ...(calls.length > 0 && { content: text || null, tool_calls: calls }),
  };

  if (!stream) {
    const choices = [{ index: 0, message, finish_reason: finishReason }];
    response.writeHead(200, JSON_BODY).end(JSON.stringify({ ...HEAD, object: 'chat.completion', choices, usage }));
    return;
  }
  response.writeHead(200, EVENT_STREAM);
  if (wordDelayMs) {
    for (const word of text.match(/\S+\s*|\s+/g) ?? []) {
      if (response.destroyed) return;
      response.write(eventOf(chunk({ role: 'assistant', content: word })));
      await sleep(wordDelayMs);
    }
    message.content = null;
  }
  const usageEvent = stream_options?.include_usage ? eventOf({ ...HEAD, choices: [], usage }) : '';
  response.end(eventOf(chunk(message)) + eventOf(chunk({}, finishReason)) + usageEvent + DONE);
}

function toolCallOf({ name, args }: ScriptedCall, index: number): ToolCall & { index: number } {
  const text = typeof args === 'string' ? args : JSON.stringify(args);
  return { index, id: `call_${randomUUID().slice(-12)}`, type: 'function', function: { name, arguments: text } };
}

function usageOf(requestBytes: number, answerLength: number): object {
  const input = Math.ceil(requestBytes / CHARACTERS_PER_TOKEN);
  const output = Math.ceil(answerLength / CHARACTERS_PER_TOKEN) || 1;
  return { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
}

function eventOf(data: object): string {
  return `data: ${JSON.stringify(data)}\n\n`;
}
