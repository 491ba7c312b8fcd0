// OpenAI's wire forms.
import type { Finding } from '#catalog/findings';
import type { Integer, Usage } from '#core/api/common';
import type { BatonError } from '#core/errors';
import type { Callable } from '../callables/callables.js';

export interface CompletionUsage {
  prompt_tokens: Integer;
  completion_tokens: Integer;
  total_tokens: Integer;
}

export interface ChatCompletion {
  /** `chatcmpl-`, then the run's id. */
  id: string;
  object: 'chat.completion';
  /** In seconds since 1970. */
  created: Integer;
  model: string;
  choices: {
    index: Integer;
    message: { role: 'assistant'; content: string; refusal: null };
    logprobs: null;
    finish_reason: 'stop';
  }[];
  /** Of the whole run. */
  usage: CompletionUsage;
}

export interface ModelCard {
  id: string;
  object: 'model';
  /** Always 0. */
  created: Integer;
  /** The tenant. */
  owned_by: string;
  description?: string;
}

export interface ModelList {
  object: 'list';
  data: ModelCard[];
}

const ERROR_TYPES: Record<number, string> = {
  401: 'authentication_error',
  403: 'permission_error',
  424: 'run_error',
  429: 'rate_limit_error',
};

export function toUsage({ inputTokens, outputTokens }: Usage): CompletionUsage {
  return { prompt_tokens: inputTokens, completion_tokens: outputTokens, total_tokens: inputTokens + outputTokens };
}

export function toModelCard({ id, document }: Callable, tenant: string): ModelCard {
  return { id, object: 'model', created: 0, owned_by: tenant, description: document.description };
}

export function openAiError({ code, message, status, extra }: BatonError): object {
  const type = ERROR_TYPES[status] ?? (status < 500 ? 'invalid_request_error' : 'server_error');
  if (code === 'unknown_target' && status === 404) {
    return { error: { message, type, param: 'model', code: 'model_not_found' } };
  }
  const [first] = (extra.errors ?? []) as Finding[];
  return { error: { message, type, param: first?.path ?? null, code } };
}
