import { Injectable } from '@nestjs/common';
import type { Attempt } from '#core/attempts';
import type { Recap } from '#core/context/request';
import type { LearnedWindow } from '#core/context/window';
import type { RunSpec, SessionSpec } from '#core/sessions';
import type { Entry } from '#core/transcript';
import { Batches } from '../batches.js';
import { escapeName, isId, recordKey, SHARDS, shardOfId } from '../keys.js';
import { Store } from '../store.js';
import { json } from './records.js';
import type { Step } from './steps.js';

/** What a session keeps from turn to turn, beside its transcript. */
export interface Memo extends Recap {
  window?: LearnedWindow;
  /** A flow step has been told what its report lacks. */
  reminded?: boolean;
  /** How many entries of its log a flow has acted on. */
  handled?: number;
}

/** A session as the holder of its lease sees it. Times are on Redis's clock. */
export interface Claim<Spec extends SessionSpec = SessionSpec> {
  now: number;
  spec: Spec;
  createdAt: number;
  /** The transcript from the index `first` on. */
  first: number;
  entries: Entry[];
  /** The index at which the current task began. */
  opened: number;
  /** A `CallState` for each call of the open turn. Empty at a turn boundary. */
  calls: string;
  memo: Memo;
  attempt: Attempt;
  /** How many holders this turn has lost. */
  deaths: number;
  /** Of the catalog that the task began with. */
  revision: number;
  runId: string;
  runSession: string;
  run: RunSpec;
  /** Someone listens to the run. */
  live: boolean;
  born: string;
  epoch: number;
  /** The models that the tenant may use, or null for any. */
  models: string[] | null;
  /** When each paused model may be called again. */
  pauses: Record<string, number>;
}

export interface ClaimRequest {
  session: string;
  token: string;
  leaseMs: number;
  /** The transcript comes from this index on. */
  known?: number;
  /** Takes a suspect turn that has lost this many holders. */
  admits?: number;
}

export interface Commit {
  session: string;
  token: string;
  seq: number;
  steps: Step[];
  /** Keeps the lease. */
  hold?: boolean;
  /** Refuses the commit if permissions have changed since this epoch. */
  epoch?: number;
}

export type CommitReply = { status: 'done'; calls: string } | { status: 'stale'; epoch: number } | { status: 'lost' };
export type LeaseState = 'held' | 'nudged' | 'lost';

/** Sessions, for those who run their turns or send them work. */
@Injectable()
export class SessionStore {
  private readonly claims: Batches<ClaimRequest, Claim | { suspect: number } | null>;
  private readonly commits: Batches<Commit, CommitReply>;

  constructor(private readonly store: Store) {
    this.claims = new Batches(store, 'claim');
    this.commits = new Batches(store, 'commit');
  }

  /** Null if there is nothing to do. A turn that has lost several holders gives their number, and is not leased. */
  claim(request: ClaimRequest): Promise<Claim | { suspect: number } | null> {
    return this.claims.send(shardOfId(request.session), request);
  }

  commit(commit: Commit): Promise<CommitReply> {
    return this.commits.send(shardOfId(commit.session), commit);
  }

  renew(shard: number, leases: [session: string, token: string][], leaseMs: number): Promise<LeaseState[]> {
    return this.store.script('renew', shard, { leases, leaseMs });
  }

  async pauseModel(model: string, ms: number): Promise<void> {
    await Promise.all(SHARDS.map((shard) => this.store.script('pause-model', shard, { model: json(model), ms })));
  }

  /** Undefined if the tenant has no such session. The id may come from outside. */
  async find(tenant: string, id: string): Promise<{ spec: SessionSpec; isListed: boolean } | undefined> {
    if (!isId('s', id)) return undefined;
    const [owner, spec, listed] = await this.store.query((redis) =>
      redis.hmget(recordKey(id), 'tenant', 'spec', 'listed'),
    );
    return spec && owner === escapeName(tenant) ? { spec: JSON.parse(spec), isListed: listed !== null } : undefined;
  }

  /** The transcript from `start` up to, and without, `end`. */
  async entries(id: string, start: number, end: number): Promise<Entry[]> {
    if (end <= start) return [];
    const texts = await this.store.query((redis) => redis.lrange(`${recordKey(id)}:log`, start, end - 1));
    return texts.map((text) => JSON.parse(text));
  }
}
