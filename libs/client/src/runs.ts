import type { PageQuery } from '#core/api/common';
import type { RunEvent } from '#core/api/events';
import type { Piece, Reply, Run, RunQuery, StartRun, UserRequest } from '#core/api/runs';
import { type CallOptions, type Connection, route } from './connection.js';
import { type EventOptions, followEvents } from './events.js';
import { Listing } from './listing.js';

export interface GetRunOptions extends CallOptions {
  /** Holds the reply until the run ends or needs the user, for at most this many seconds. */
  wait?: number;
}

export interface StartOptions extends GetRunOptions {
  /** The same key gives the same run. By default each call makes one of its own, which covers its retries. */
  idempotencyKey?: string;
}

/** Short enough for the idle timeouts of common proxies. */
export const POLL_SECONDS = 25;

export class Runs {
  constructor(private readonly connection: Connection) {}

  /** Resolves once the run is on disk. */
  start(body: StartRun, { idempotencyKey = randomKey(), wait, signal }: StartOptions = {}): Promise<Run> {
    const headers = { 'idempotency-key': idempotencyKey };
    return this.connection.request('POST', '/v1/runs', { body, headers, query: { wait }, signal });
  }

  get(id: string, { wait, signal }: GetRunOptions = {}): Promise<Run> {
    return this.connection.request('GET', route`/v1/runs/${id}`, { query: { wait }, signal });
  }

  /** Resolves when the run has ended, in whatever way, or is `waiting` for a reply. */
  async wait(id: string, options: CallOptions = {}): Promise<Run> {
    for (;;) {
      const run = await this.get(id, { ...options, wait: POLL_SECONDS });
      if (run.status !== 'running') return run;
    }
  }

  list(query?: RunQuery, options?: CallOptions): Listing<Run> {
    return new Listing(this.connection, '/v1/runs', query, options);
  }

  /** Every piece of the run's work. Each names its parent. */
  tree(id: string, options?: CallOptions): Promise<Piece[]> {
    return new Listing<Piece>(this.connection, route`/v1/runs/${id}/tree`, {}, options).all();
  }

  /** Ends after `run.ended`. Resumes by itself after a dropped connection; only `delta` events can be missed. */
  events(id: string, options: EventOptions = {}): AsyncGenerator<RunEvent, void> {
    return followEvents(this.connection, id, options);
  }

  cancel(id: string, options?: CallOptions): Promise<Run> {
    return this.connection.request('POST', route`/v1/runs/${id}/cancel`, { ...options, repeatable: true });
  }

  /** The questions and approvals that wait for the caller. */
  requests(query?: PageQuery, options?: CallOptions): Listing<UserRequest> {
    return new Listing(this.connection, '/v1/requests', query, options);
  }

  /** Gives the run, or undefined to an approver who may not read it. */
  answer(request: Pick<UserRequest, 'run' | 'id'>, reply: Reply, options?: CallOptions): Promise<Run | undefined> {
    const path = route`/v1/runs/${request.run}/requests/${request.id}`;
    return this.connection.request('POST', path, { ...options, body: reply });
  }
}

// Browsers offer `randomUUID` only to pages on HTTPS or localhost.
function randomKey(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join('-');
}
