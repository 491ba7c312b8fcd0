import OpenAI, { type ClientOptions } from 'openai';
import { BatonError, messageOf } from '#core/errors';
import type { ModelSettings } from '#core/settings';
import { Secrets } from '#core/variables';
import type { HandlerOptions } from './dispatching-fetch.js';
import type { Exchange } from './exchange.js';
import type { RequestBody } from './request-body.js';

const OPENAI_URL = 'https://api.openai.com/v1';
const LONGEST_MESSAGE = 2000;

/**
 * Where one entry of `models` is served, and with which credentials.
 * The OPENAI_ variables belong to the default endpoint: an entry with a `baseUrl` gets only what it names itself.
 */
export class Endpoint {
  private readonly secrets: Secrets;
  private client: OpenAI | undefined;

  constructor(
    readonly entry: ModelSettings,
    private readonly variables: NodeJS.ProcessEnv,
    private readonly fetch: ClientOptions['fetch'],
  ) {
    this.secrets = new Secrets(variables);
  }

  /** Never throws: the exchange learns of a request that could not be sent. */
  async send(body: RequestBody, exchange: Exchange): Promise<void> {
    try {
      const fetchOptions: HandlerOptions = { handler: exchange };
      await (this.client ??= this.openClient()).chat.completions
        .create(body as OpenAI.ChatCompletionCreateParams, { fetchOptions: fetchOptions as object })
        .asResponse();
    } catch (error) {
      exchange.abandon({ kind: 'refused', message: messageOf(error) });
    }
  }

  /** A failure's message as users may read it. */
  explain(message: string, status: number): string {
    const shown = this.secrets.scrub(message).slice(0, LONGEST_MESSAGE).toWellFormed();
    return status === 401 && this.lacksCredentials() ? `${shown} (${this.missingKeyAdvice()})` : shown;
  }

  private openClient(): OpenAI {
    const { entry, secrets } = this;
    const url = this.address();
    if (this.lacksCredentials() && url.origin === new URL(OPENAI_URL).origin) throw unusable(this.missingKeyAdvice());
    const keyName = this.keyName();
    const key = keyName && secrets.read(keyName);
    if (key === '') throw unusable(`the environment variable ${keyName} is empty`);

    return new OpenAI({
      baseURL: url.origin + url.pathname.replace(/(\/chat\/completions)?\/*$/, ''),
      // The package insists on a key. Without one, the null below takes its header away again.
      apiKey: key ?? 'none',
      adminAPIKey: null,
      organization: this.inherited('OPENAI_ORG_ID'),
      project: this.inherited('OPENAI_PROJECT_ID'),
      defaultHeaders: {
        ...(entry.baseUrl && withoutAmbientHeaders()),
        authorization: key ? `Bearer ${key}` : null,
        ...secrets.expandCredentials(entry.headers),
      },
      defaultQuery: secrets.expandCredentials({ ...Object.fromEntries(url.searchParams), ...entry.query }),
      maxRetries: 0,
      logLevel: 'off',
      fetch: this.fetch,
    });
  }

  private address(): URL {
    const address = this.entry.baseUrl ?? this.inherited('OPENAI_BASE_URL') ?? OPENAI_URL;
    const source = this.entry.baseUrl ? 'its baseUrl' : 'OPENAI_BASE_URL';
    if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
      throw unusable(`${source} must be a URL that starts with http:// or https://`);
    }
    const url = new URL(address);
    if (url.username || url.password) throw unusable(`${source} must not hold a password: send it in "headers"`);
    return url;
  }

  private inherited(name: string): string | null {
    return (!this.entry.baseUrl && this.variables[name]?.trim()) || null;
  }

  private keyName(): string | null {
    return this.entry.apiKeyEnv ?? (this.inherited('OPENAI_API_KEY') && 'OPENAI_API_KEY');
  }

  private lacksCredentials(): boolean {
    return !this.keyName() && !this.entry.headers;
  }

  private missingKeyAdvice(): string {
    return this.entry.baseUrl
      ? 'it has no API key: name the variable that holds one in "apiKeyEnv" of its entry in baton.json'
      : 'it has no API key: set OPENAI_API_KEY, or set OPENAI_BASE_URL to a server that needs none';
  }
}

/** The package adds these headers from the process's own environment to every client. */
function withoutAmbientHeaders(): Record<string, null> {
  const lines = process.env.OPENAI_CUSTOM_HEADERS?.split('\n').filter((line) => line.includes(':')) ?? [];
  return Object.fromEntries(lines.map((line) => [line.slice(0, line.indexOf(':')).trim(), null]));
}

function unusable(message: string): BatonError {
  return new BatonError('model_error', message);
}
