import { LRUCache } from 'lru-cache';
import type { Dispatcher } from 'undici';
import type { ChatMessage, ModelOutcome, ToolSpec } from '#core/chat';
import type { ModelSettings, Settings } from '#core/settings';
import { openConnections } from '#service/connections';
import { type Adjustment, adjustmentsFor } from './adjustments.js';
import { dispatchingFetch } from './dispatching-fetch.js';
import { Endpoint } from './endpoint.js';
import { Exchange } from './exchange.js';
import { requestBody } from './request-body.js';

export interface ModelRequest {
  /** A name in `models`, or any other, which goes to the default endpoint as it is. */
  model: string;
  messages: ChatMessage[];
  tools: ToolSpec[];
  signal: AbortSignal;
  /** Gets the answer's text as it arrives, also in an attempt that fails later. */
  onText(text: string): void;
}

const DEFAULT_CONTEXT_WINDOW = 128_000;
/** Long enough for most reasoning, and short enough to leave time for a retry. */
const DEFAULT_IDLE_SECONDS = 90;
const MODELS_REMEMBERED = 1000;
/** llama.cpp gives a 500 when a model's chat template objects. */
const OBJECTIONS = [400, 422, 500];

/** Calls any OpenAI-compatible server. Retries and fallbacks are the caller's, because they must outlive a process. */
export class ModelClient {
  private readonly connections: Dispatcher;
  private readonly endpoints: Map<string, Endpoint>;
  private readonly defaultEndpoint: Endpoint;
  /** For each model, the adjustments that have turned a refusal into an answer. */
  private readonly learned = new LRUCache<string, Adjustment[]>({ max: MODELS_REMEMBERED });

  constructor(settings: Settings, variables: NodeJS.ProcessEnv) {
    this.connections = openConnections(variables);
    const fetch = dispatchingFetch(this.connections);
    const endpointOf = (entry: ModelSettings): Endpoint => new Endpoint(entry, variables, fetch);
    this.endpoints = new Map(Object.entries(settings.models).map(([name, entry]) => [name, endpointOf(entry)]));
    this.defaultEndpoint = endpointOf({});
  }

  contextWindow(model: string): number {
    return this.endpoints.get(model)?.entry.contextWindow ?? DEFAULT_CONTEXT_WINDOW;
  }

  /** One streamed attempt. Never throws. After an abort the outcome means nothing. */
  async complete(request: ModelRequest): Promise<ModelOutcome> {
    if (request.model) return this.attempt(request, this.learned.get(request.model) ?? []);
    return { kind: 'refused', message: 'No model is set: give the agent a "model", or set BATON_MODEL.' };
  }

  /** Ends open calls too. */
  close(): Promise<void> {
    return this.connections.destroy();
  }

  private async attempt(request: ModelRequest, adjustments: Adjustment[]): Promise<ModelOutcome> {
    const { model, messages, tools, signal, onText } = request;
    const endpoint = this.endpoints.get(model) ?? this.defaultEndpoint;
    const { entry } = endpoint;
    const plainBody = requestBody(entry.model ?? model, messages, tools, entry.body);
    const body = adjustments.reduce((adjusted, { apply }) => apply(adjusted), plainBody);
    const idleMs = (entry.idleSeconds ?? DEFAULT_IDLE_SECONDS) * 1000;
    const exchange = new Exchange({ idleMs, contextWindow: this.contextWindow(model), signal, onText });
    void endpoint.send(body, exchange);

    const outcome = await exchange.outcome;
    if (outcome.kind === 'answer') {
      if (adjustments.length > 0) this.learned.set(model, adjustments);
      return outcome;
    }
    const message = endpoint.explain(outcome.message, exchange.status);
    if (outcome.kind !== 'overflow' && OBJECTIONS.includes(exchange.status)) {
      const further = adjustmentsFor(message, body).filter((adjustment) => !adjustments.includes(adjustment));
      if (further.length > 0) return this.attempt(request, [...adjustments, ...further]);
    }
    return { ...outcome, message };
  }
}
