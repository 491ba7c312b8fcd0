import type { IncomingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import { NOTHING_FOLLOWS, type RunEvent } from '#core/api/events';
import { Lifetime } from '#service/lifetime';
import { StoreUnavailable } from '#store/errors';
import { Authenticator } from '../http/authenticator.js';
import { RunFeed } from './run-feed.js';

const KEY_RECHECK_MS = 1000;

/** A run's events as the texts of a server-sent stream. */
@Injectable()
export class EventTexts {
  /** Listeners of one run share their events, so each is written out once. */
  private readonly written = new WeakMap<RunEvent, string>();

  constructor(
    private readonly feed: RunFeed,
    private readonly authenticator: Authenticator,
    private readonly lifetime: Lifetime,
  ) {}

  /** A stream may stay open for days, so it ends when the key in the headers no longer works. */
  async *of(
    id: string,
    after: number,
    headers: IncomingHttpHeaders,
    signal: AbortSignal,
  ): AsyncGenerator<string, void> {
    let checkedAt = Date.now();
    for await (const events of this.feed.follow(id, after, signal)) {
      if (Date.now() - checkedAt > KEY_RECHECK_MS) {
        checkedAt = Date.now();
        if (await this.isRefused(headers)) return;
      }
      yield events.map((event) => this.textOf(event)).join('');
      if (events.at(-1)?.type === 'run.ended') return;
    }
    if (!this.lifetime.stopping.aborted) yield `: ${NOTHING_FOLLOWS}\n\n`;
  }

  private isRefused(headers: IncomingHttpHeaders): Promise<boolean> {
    return this.authenticator.identify(headers).then(
      () => false,
      (error: unknown) => !(error instanceof StoreUnavailable),
    );
  }

  private textOf(event: RunEvent): string {
    let text = this.written.get(event);
    if (text === undefined) {
      text = `${event.id ? `id: ${event.id}\n` : ''}event: ${event.type}\ndata: ${JSON.stringify(event.data)}\n\n`;
      this.written.set(event, text);
    }
    return text;
  }
}
