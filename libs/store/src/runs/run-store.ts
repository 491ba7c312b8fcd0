import { Injectable } from '@nestjs/common';
import type { Budget, Delivery } from '#core/api/common';
import type { LiveEvent, RequestOutcome, StoredEvent } from '#core/api/events';
import { LIMITS } from '#core/limits';
import { foldName } from '#core/names';
import type { OpenWork } from '#core/waits';
import type { RunSpec } from '#core/sessions';
import { Batches } from '../batches.js';
import { CHANNELS, escapeName, isId, newId, shardOfId } from '../keys.js';
import { cancelled, flag, json, type SessionPlan, type WorkRecord } from '../sessions/records.js';
import { Store } from '../store.js';
import type { TenantHead } from '../tenants/caller-store.js';
import type { StoredRun } from './run-view.js';
import { type EventRow, toEvents } from './stored-events.js';

export interface NewRun {
  id: string;
  spec: RunSpec;
  input: string;
  /** The session that the run is said to be sent to. */
  session: string;
  /** The session that gets the input, if it may have to be made. It is another one only for an ask. */
  plan?: SessionPlan;
  /** Makes the input show among the session's mail. */
  delivery?: Delivery;
  budget: Budget;
  /** The state of the tenant on which all this was decided. */
  head: TenantHead;
  keyId?: string;
  fingerprint?: string;
  /** Takes its session with it when it expires. */
  transient?: boolean;
}

export type StartRefusal =
  'stale' | 'store_full' | 'tenant_paused' | 'tokens_per_day' | 'too_many_runs' | 'not_found' | 'mailbox_full';

export interface EventPage {
  run: StoredRun;
  events: StoredEvent[];
  more: boolean;
}

export interface Answer {
  status: RequestOutcome;
  by: string;
  /** What the tool call gives, unless it is to run. */
  result?: object;
}

export const revisionOf = (head: TenantHead, mode: RunSpec['mode']): number =>
  mode === 'debug' ? head.draft : head.release;

@Injectable()
export class RunStore {
  private readonly starts: Batches<object, { run: StoredRun } | { refused: StartRefusal }>;

  constructor(private readonly store: Store) {
    this.starts = new Batches(store, 'start-run');
  }

  /** Gives the run that has this id, if there already is one. */
  start(run: NewRun): Promise<{ run: StoredRun } | { refused: StartRefusal }> {
    const { id, spec, head, budget, delivery } = run;
    const revision = revisionOf(head, spec.mode);
    const work: WorkRecord = {
      id: newId('w', shardOfId(id)),
      kind: 'input',
      reply: 'run',
      text: json(run.input),
      target: json(spec.target),
      mail: delivery && json({ from: `user:${spec.user}`, delivery }),
    };
    return this.starts.send(shardOfId(id), {
      run: {
        id,
        tenant: escapeName(spec.tenant),
        user: escapeName(spec.user),
        target: escapeName(foldName(spec.target)),
        session: run.session,
        spec: json(spec),
        catalog: String(revision),
        debug: flag(spec.mode === 'debug'),
        transient: flag(run.transient),
        key: run.keyId,
        fingerprint: run.fingerprint,
        maxTurns: budget.turns,
        maxTokens: budget.tokens,
        maxMs: budget.seconds && Math.ceil(budget.seconds * 1000),
      },
      work,
      place: delivery === 'queue' ? 'queue' : 'inbox',
      ...(run.plan ? { session: run.plan } : { recipient: run.session }),
      guard: { born: head.born, epoch: head.epoch, track: spec.mode === 'debug' ? 'draft' : 'release', revision },
      limits: { openRuns: LIMITS.openRuns, unreadMails: LIMITS.unreadMails },
    });
  }

  /** The id may come from outside. */
  async get(id: string): Promise<StoredRun | null> {
    return isId('r', id) ? ((await this.getAll(shardOfId(id), [id]))[0] ?? null) : null;
  }

  getAll(shard: number, ids: string[]): Promise<(StoredRun | null)[]> {
    return this.store.script('read-runs', shard, { ids });
  }

  /** The next events after the id `after`, up to the id `upTo`. With `listen`, live events are sent from now on. */
  async events(id: string, range: { after: number; upTo?: number; listen?: boolean }): Promise<EventPage | null> {
    const page = await this.store.script<{ run: StoredRun; events: EventRow[]; more: boolean } | null>(
      'read-events',
      shardOfId(id),
      { run: id, ...range },
    );
    return page && { ...page, events: toEvents(page.run, page.events, range.after) };
  }

  async publish(id: string, event: LiveEvent): Promise<void> {
    await this.store.query((redis) => redis.publish(CHANNELS.run(id), json(event)));
  }

  openWork(id: string): Promise<OpenWork[]> {
    return this.store.script('read-open-work', shardOfId(id), { run: id });
  }

  cancel(id: string, message: string): Promise<StoredRun | null> {
    return this.store.script('cancel-run', shardOfId(id), { run: id, outcome: cancelled(message) });
  }

  /** False if the request is no longer open. */
  answer(request: string, { status, by, result }: Answer): Promise<boolean> {
    const outcome = { status, by: json(by), result: result && json(result) };
    return this.store.script('answer-request', shardOfId(request), { request, outcome });
  }
}
