import type { IncomingHttpHeaders } from 'node:http';
import type { ModelOutcome } from '#core/chat';
import { isRecord, parseJson } from './json.js';

export type Failure = Exclude<ModelOutcome, { kind: 'answer' }>;

const OVERFLOW = new RegExp(
  [
    'maximum (context|model|prompt) length', // OpenAI, vLLM, DeepSeek, OpenRouter
    "exceed(s|ed)?[ _](the |this )?(model's )?(available |max |maximum )?context[ _](size|length|window|limit)", // llama.cpp, Ollama, Anthropic
    'context[ _](size|length|window)( has been| was)?[ _]exceeded', // OpenAI, Azure, llama.cpp
    "longer than the model's context length|loaded with (a )?context length of", // Together, LM Studio
    'context length is only', // vLLM
    '(prompt|input) (is )?too long', // Anthropic, Ollama
    'input token count.{0,40} exceeds', // Gemini
    'reduce the length of the messages',
  ].join('|'),
  'i',
);

const NAMED_WINDOW = [
  /(?:context|model|prompt) length (?:is only|is|of only|of) \(?(\d+)/i,
  /"n_ctx": ?(\d+)/,
  /context (?:size|length) \((\d+)/i,
  /> (\d+) maximum/,
  /context limit: \d+ \+ \d+ > (\d+)/,
  /tokens allowed \(?(\d+)/,
  /configured limit of (\d+)/,
];

/** One wrong header must not stop a model for a day. */
const LONGEST_PAUSE_MS = 600_000;

/** Judges an error from a provider. One that came inside a 200 counts as passing, whatever its own code. */
export function failureOf(status: number, headers: IncomingHttpHeaders, body: string, now: number): Failure {
  const said = messageIn(parseJson(body)) ?? (body.replace(/\s+/g, ' ').trim() || 'no message');
  const message = status < 300 ? said : `${status} ${said}`;
  if (status !== 429 && (status === 413 || OVERFLOW.test(body) || OVERFLOW.test(said))) {
    const named = NAMED_WINDOW.map((pattern) => pattern.exec(`${said} ${body}`)?.[1]).find(Boolean);
    return { kind: 'overflow', message, contextWindow: Number(named) || undefined };
  }
  if (status < 300 || status === 408 || status === 429 || status >= 500) {
    return { kind: 'retry', message, retryAfterMs: retryAfterMs(headers, now) };
  }
  if (status < 400) return { kind: 'refused', message: `${status} redirect to ${headers.location}: use that address` };
  return { kind: 'refused', message };
}

function messageIn(body: unknown): string | undefined {
  if (typeof body === 'string') return body || undefined;
  if (Array.isArray(body)) return messageIn(body[0]);
  if (!isRecord(body)) return undefined;
  const message = messageIn(body.error ?? body.message ?? body.detail);
  // OpenRouter keeps the words of the provider behind it apart from its own.
  const upstream = isRecord(body.metadata) ? body.metadata.raw : undefined;
  return typeof upstream === 'string' ? `${message}: ${messageIn(parseJson(upstream)) ?? upstream}` : message;
}

function retryAfterMs(headers: IncomingHttpHeaders, now: number): number | undefined {
  const [milliseconds = '', after = ''] = [headers['retry-after-ms'], headers['retry-after']].map((h) => [h].flat()[0]);
  // A date is on the provider's clock, which may differ from ours.
  const untilDate = /[a-z]{3}/i.test(after) ? Date.parse(after) - (Date.parse(headers.date ?? '') || now) : 0;
  const pause = Number(milliseconds) || Number(after) * 1000 || untilDate;
  return pause > 0 ? Math.min(Math.ceil(pause), LONGEST_PAUSE_MS) : undefined;
}
