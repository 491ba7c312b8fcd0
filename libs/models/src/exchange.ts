import type { IncomingHttpHeaders } from 'node:http';
import { StringDecoder } from 'node:string_decoder';
import { createParser, type EventSourceMessage, type EventSourceParser } from 'eventsource-parser';
import type { Dispatcher } from 'undici';
import type { ModelOutcome } from '#core/chat';
import { messageOf } from '#core/errors';
import { Answer, type Chunk } from './answer.js';
import { failureOf } from './failures.js';
import { isRecord, parseJson } from './json.js';

export interface ExchangeOptions {
  idleMs: number;
  contextWindow: number;
  signal: AbortSignal;
  onText(text: string): void;
}

/** Several times what the longest answer of any model takes as a stream. */
const MOST_BYTES = 128 * 1024 * 1024;
/** After the finish reason only the usage is still to come. */
const USAGE_WAIT_MS = 2000;

/**
 * Reads one response as undici hands over its bytes, with no stream in between, and settles on the outcome.
 * It owns the idle timer and the abort, from before the connection is made until the last byte.
 */
export class Exchange implements Dispatcher.DispatchHandler {
  readonly outcome: Promise<ModelOutcome>;
  /** 0 until the headers are in. */
  status = 0;
  private resolve!: (outcome: ModelOutcome) => void;
  private settled = false;
  private closed = false;
  private controller: Dispatcher.DispatchController | undefined;
  private headers: IncomingHttpHeaders = {};
  private timer: NodeJS.Timeout;
  private bytes = 0;
  /** The body, for as long as it has not turned out to be a stream of events. */
  private plainBody: string | undefined = '';
  private readonly answer: Answer;
  private readonly decoder = new StringDecoder();
  private readonly parser: EventSourceParser = createParser({
    onEvent: (event) => this.onEvent(event),
    // Older llama.cpp servers write `error:` where others write `data:`.
    onError: ({ field, value = '' }) => field === 'error' && this.onEvent({ event: 'error', data: value }),
  });

  constructor(private readonly options: ExchangeOptions) {
    this.outcome = new Promise((resolve) => (this.resolve = resolve));
    this.answer = new Answer(options.onText);
    this.timer = setTimeout(this.onIdle, options.idleMs);
    options.signal.addEventListener('abort', this.onAbort);
    if (options.signal.aborted) this.onAbort();
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    if (this.closed) controller.abort(new Error('abandoned'));
  }

  onResponseStart(_: Dispatcher.DispatchController, status: number, headers: IncomingHttpHeaders): void {
    this.status = status;
    this.headers = headers;
    this.timer.refresh();
  }

  onResponseData(_: Dispatcher.DispatchController, chunk: Buffer): void {
    if (this.settled) return;
    this.bytes += chunk.length;
    if (this.bytes > MOST_BYTES) return this.abandon({ kind: 'refused', message: 'the answer is over 128 MiB' });
    const text = this.decoder.write(chunk);
    if (this.plainBody !== undefined) this.plainBody += text;
    if (this.status < 300) this.parser.feed(text);
    if (this.settled) return;
    if (!this.answer.finishReason) return void this.timer.refresh();
    clearTimeout(this.timer);
    this.timer = setTimeout(this.onIdle, Math.min(USAGE_WAIT_MS, this.options.idleMs));
  }

  onResponseEnd(): void {
    this.release();
    if (this.settled) return;
    if (this.status >= 300) return this.settle(this.failure(this.plainBody ?? ''));
    // The last event may lack its blank line.
    this.parser.feed('\n\n');
    if (this.plainBody?.trim() && !this.plainBody.startsWith(':')) this.read(this.plainBody);
    this.settle(this.answer.outcome(this.options.contextWindow));
  }

  onResponseError(_: Dispatcher.DispatchController, error: Error): void {
    this.release();
    this.breakOff(`the connection failed: ${error.message || (error as NodeJS.ErrnoException).code}`);
  }

  /** Settles, and drops the connection, which tells the provider to stop. */
  abandon(outcome: ModelOutcome): void {
    this.settle(outcome);
    if (this.closed) return;
    this.release();
    this.controller?.abort(new Error('abandoned'));
  }

  private readonly onAbort = (): void => this.abandon({ kind: 'retry', message: 'the call was aborted' });

  private readonly onIdle = (): void =>
    this.breakOff(`the server was silent for ${this.options.idleMs / 1000} s (idleSeconds)`);

  /** What had arrived by then still counts if it was a whole answer, or an error's status. */
  private breakOff(message: string): void {
    if (this.status >= 300) this.abandon(this.failure(this.plainBody || message));
    else if (this.answer.finishReason) this.abandon(this.answer.outcome(this.options.contextWindow));
    else this.abandon({ kind: 'retry', message });
  }

  private onEvent({ event, data }: EventSourceMessage): void {
    this.plainBody = undefined;
    if (this.settled || !data || event === 'ping') return;
    if (event === 'error') this.abandon(this.failure(data));
    // The connection stays open for the next call. If the server never ends the response, the timer does.
    else if (data.startsWith('[DONE]')) this.settle(this.answer.outcome(this.options.contextWindow));
    else this.read(data);
  }

  private read(json: string): void {
    const chunk = parseJson(json) as Chunk | null | undefined;
    if (chunk === null) return;
    // A chunk that cannot be read may have held a part of the answer.
    if (!isRecord(chunk as unknown) || !chunk || chunk.error || chunk.object === 'error') {
      return this.abandon(this.failure(json));
    }
    const errorInChoice = chunk.choices?.[0]?.error;
    if (errorInChoice) return this.abandon(this.failure(JSON.stringify(errorInChoice)));
    try {
      this.answer.add(chunk);
    } catch (error) {
      this.abandon({ kind: 'retry', message: `the answer could not be read: ${messageOf(error)}` });
    }
  }

  private failure(body: string): ModelOutcome {
    return failureOf(this.status, this.headers, body, Date.now());
  }

  private settle(outcome: ModelOutcome): void {
    this.settled = true;
    this.resolve(outcome);
  }

  private release(): void {
    this.closed = true;
    clearTimeout(this.timer);
    this.options.signal.removeEventListener('abort', this.onAbort);
  }
}
