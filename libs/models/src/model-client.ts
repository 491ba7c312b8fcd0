import type OpenAI from 'openai';
import type { Dispatcher } from 'undici';
import type { ChatMessage, ModelOutcome, ToolSpec } from '#core/chat';
import { messageOf } from '#core/errors';
import type { ModelSettings, Settings } from '#core/settings';
import { Secrets } from '#core/variables';
import { fetchInto, type HandlerOptions, openConnections } from './connections.js';
import { missingKeyAdvice, openEndpoint } from './endpoint.js';
import { Exchange } from './exchange.js';
import { OPTIONAL_FIELDS, type OptionalField, requestBody } from './request-body.js';

export interface ModelRequest {
  /** A name in `models`, or any other, which goes to the default endpoint as it is. */
  model: string;
  messages: ChatMessage[];
  tools: ToolSpec[];
  signal: AbortSignal;
  /** Gets the answer's text as it arrives, also in an attempt that fails later. */
  onText(text: string): void;
}

interface Route {
  entry: ModelSettings;
  secrets: Secrets;
  client?: OpenAI;
  /** Fields that this server has refused. */
  without: readonly OptionalField[];
}

const DEFAULT_CONTEXT_WINDOW = 128_000;
/** Long enough for most reasoning, and short enough to leave time for a retry. */
const DEFAULT_IDLE_SECONDS = 90;
const LONGEST_MESSAGE = 2000;

/** Calls any OpenAI-compatible server. Retries and fallbacks are the caller's, because they must outlive a process. */
export class ModelClient {
  private readonly connections: Dispatcher;
  private readonly routes: Map<string, Route>;
  private readonly defaultRoute: Route;

  constructor(
    settings: Settings,
    private readonly variables: NodeJS.ProcessEnv,
  ) {
    const routeFor = (entry: ModelSettings): Route => ({ entry, secrets: new Secrets(variables), without: [] });
    this.connections = openConnections(variables);
    this.routes = new Map(Object.entries(settings.models).map(([name, entry]) => [name, routeFor(entry)]));
    this.defaultRoute = routeFor({});
  }

  contextWindow(model: string): number {
    return this.routes.get(model)?.entry.contextWindow ?? DEFAULT_CONTEXT_WINDOW;
  }

  /** One streamed attempt. Never throws. After an abort the outcome means nothing. */
  async complete(request: ModelRequest): Promise<ModelOutcome> {
    if (!request.model) {
      return { kind: 'refused', message: 'No model is set: give the agent a "model", or set BATON_MODEL.' };
    }
    const route = this.routes.get(request.model) ?? this.defaultRoute;
    const outcome = await this.send(request, route, route.without);
    if (outcome.kind === 'answer') return outcome;
    const message = route.secrets.scrub(outcome.message).slice(0, LONGEST_MESSAGE).toWellFormed();
    return { ...outcome, message: `Model "${request.model}": ${message}` };
  }

  /** Ends open calls too. */
  close(): Promise<void> {
    return this.connections.destroy();
  }

  private async send(request: ModelRequest, route: Route, without: readonly OptionalField[]): Promise<ModelOutcome> {
    const { entry } = route;
    const { model, messages, tools, signal, onText } = request;
    const idleMs = (entry.idleSeconds ?? DEFAULT_IDLE_SECONDS) * 1000;
    const exchange = new Exchange({ idleMs, contextWindow: this.contextWindow(model), signal, onText });
    let body: Record<string, unknown> = {};
    try {
      route.client ??= openEndpoint(entry, this.variables, route.secrets, fetchInto(this.connections));
      body = requestBody({ model: entry.model ?? model, messages, tools, extra: entry.body, without });
      const fetchOptions: HandlerOptions = { handler: exchange };
      await route.client.chat.completions
        .create(body as unknown as OpenAI.ChatCompletionCreateParams, { fetchOptions: fetchOptions as object })
        .asResponse();
    } catch (error) {
      exchange.abandon({ kind: 'refused', message: messageOf(error) });
    }

    const outcome = await exchange.outcome;
    // Only an answer proves that a field was in the way: a refusal may also name one because it is missing.
    if (outcome.kind === 'answer' && without.length > route.without.length) route.without = without;
    if (outcome.kind !== 'refused') return outcome;
    if (exchange.status === 401 && route.client?.apiKey === 'none' && !entry.headers) {
      return { ...outcome, message: `${outcome.message} (${missingKeyAdvice(entry)})` };
    }
    if (exchange.status !== 400 && exchange.status !== 422) return outcome;
    const blamed = OPTIONAL_FIELDS.filter(
      (field) =>
        outcome.message.includes(field) && !without.includes(field) && JSON.stringify(body).includes(`"${field}":`),
    );
    return blamed.length > 0 ? this.send(request, route, [...without, ...blamed]) : outcome;
  }
}
