import type { Problem } from '#core/api/common';
import { BatonError, messageOf } from '#core/errors';
import { Backoff } from './backoff.js';

export interface ClientOptions {
  /** The gateway, such as `http://127.0.0.1:7400`. */
  url: string;
  key: string;
  /** The user that a service key acts for, and that user's roles. */
  user?: string;
  roles?: string[];
  /** How long to keep trying while the gateway is away. Default 30; 0 turns retries off. */
  retrySeconds?: number;
  /** How long a reply may take, beyond any `wait`, and how long an event stream may be silent. Default 45. */
  timeoutSeconds?: number;
  fetch?: typeof fetch;
}

export interface CallOptions {
  signal?: AbortSignal;
}

export interface RequestOptions extends CallOptions {
  /** Sent as JSON. */
  body?: unknown;
  /** Members that are undefined are left out. */
  query?: object;
  headers?: Record<string, string>;
  /** Whether it is safe to send the request twice. By default, a GET is, and so is one with an `Idempotency-Key`. */
  repeatable?: boolean;
}

/** Builds a path in which every value stays one segment. */
export function route(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  const segments = values.map((value) => {
    // URLs drop these, encoded or not, and the request would reach another route.
    if (/^\.{0,2}$/.test(String(value))) throw new BatonError('invalid_request', `"${value}" is not a name or an id.`);
    return encodeURIComponent(value);
  });
  return String.raw(parts, ...segments);
}

/** Whether trying again later could help. */
export function isPassing(error: unknown): boolean {
  return error instanceof BatonError && [0, 408, 502, 503, 504].includes(error.status);
}

/** HTTP to one gateway, as one caller. */
export class Connection {
  readonly url: string;
  readonly timeoutMs: number;
  private readonly retryMs: number;
  private readonly fetch: ClientOptions['fetch'];
  // Truly private, so that logging a client does not print its key.
  readonly #identity: Record<string, string>;

  constructor({ url, key, user, roles, retrySeconds = 30, timeoutSeconds = 45, fetch }: ClientOptions) {
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      throw new BatonError('invalid_url', `The gateway's URL must look like http://127.0.0.1:7400, not "${url}".`);
    }
    // Checked here because fetch would quote the key in its own error.
    if (!/^[ -~]+$/.test(key ?? '')) {
      throw new BatonError('invalid_key', 'The key is empty, or holds a character that no key has.');
    }
    this.url = url.replace(/\/+$/, '');
    this.timeoutMs = timeoutSeconds * 1000;
    this.retryMs = retrySeconds * 1000;
    this.fetch = fetch;
    this.#identity = {
      authorization: `Bearer ${key}`,
      ...(user !== undefined && { 'baton-user': asHeader(user) }),
      ...(roles?.length && { 'baton-roles': asHeader(roles.join(',')) }),
    };
  }

  /** Gives the reply's JSON, its text if it is not JSON, or undefined if it is empty. */
  async request<T>(method: string, path: string, options: RequestOptions = {}): Promise<T> {
    const { signal, repeatable = method === 'GET' || new Headers(options.headers).has('idempotency-key') } = options;
    const waitMs = Number((options.query as { wait?: number } | undefined)?.wait ?? 0) * 1000;
    const backoff = this.backoff();
    for (;;) {
      const attempt = this.attempt(signal);
      attempt.allow(this.timeoutMs + waitMs);
      try {
        const response = await this.send(method, path, { ...options, signal: attempt.signal });
        const text = await this.overNetwork(response.text());
        return (
          response.headers.get('content-type')?.includes('json') && text ? JSON.parse(text) : text || undefined
        ) as T;
      } catch (error) {
        signal?.throwIfAborted();
        if (!repeatable || !isPassing(error) || !(await backoff.pause(signal))) throw error;
      } finally {
        attempt.end();
      }
    }
  }

  /** One attempt. Gives a successful response, with its body unread. */
  async send(method: string, path: string, { body, query = {}, headers, signal }: RequestOptions): Promise<Response> {
    const url = new URL(`${this.url}/${path.replace(/^\//, '')}`);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const allHeaders = new Headers(this.#identity);
    if (body !== undefined) allHeaders.set('content-type', 'application/json');
    for (const [name, value] of Object.entries(headers ?? {})) allHeaders.set(name, value);

    const send = this.fetch ?? fetch;
    const response = await this.overNetwork(
      send(url, { method, headers: allHeaders, body: JSON.stringify(body), signal }),
    );
    if (response.ok) return response;
    throw errorOf(response, await this.overNetwork(response.text()));
  }

  /** Gives a failure of the network the code `unreachable`, and the status 0. */
  async overNetwork<T>(operation: Promise<T>): Promise<T> {
    try {
      return await operation;
    } catch (error) {
      const cause = (error as { cause?: { code?: string; message?: string } } | undefined)?.cause;
      const why = cause?.code ?? cause?.message ?? messageOf(error);
      throw new BatonError('unreachable', `Cannot reach Baton at ${this.url} (${why}).`, 0);
    }
  }

  backoff(): Backoff {
    return new Backoff(this.retryMs);
  }

  /** A signal that aborts with the caller's, when the time last allowed has passed, and at `end`. */
  attempt(outer?: AbortSignal): { signal: AbortSignal; allow(ms: number): void; end(): void } {
    outer?.throwIfAborted();
    const controller = new AbortController();
    const abort = (): void => controller.abort(new Error('no reply in time'));
    let timer: ReturnType<typeof setTimeout> | undefined;
    outer?.addEventListener('abort', abort);
    return {
      signal: controller.signal,
      allow(ms) {
        clearTimeout(timer);
        if (ms < Infinity) timer = setTimeout(abort, ms);
      },
      end() {
        clearTimeout(timer);
        outer?.removeEventListener('abort', abort);
        abort();
      },
    };
  }
}

/** Headers hold bytes, so text goes as UTF-8. */
function asHeader(text: string): string {
  return String.fromCharCode(...new TextEncoder().encode(text));
}

function errorOf({ status, statusText, url }: Response, text: string): BatonError {
  const { code, detail, type, title, status: _, ...extra } = problemIn(text);
  if (typeof code === 'string') return new BatonError(code, detail ?? title ?? code, status, extra);
  return new BatonError('http_error', `${url} answered ${status} ${statusText}`.trim() + '.', status);
}

/** A proxy in front of the gateway answers in its own way. */
function problemIn(text: string): Partial<Problem> {
  try {
    return Object(JSON.parse(text)) as Partial<Problem>;
  } catch {
    return {};
  }
}
