import { setMaxListeners } from 'node:events';
import type { Permissions } from '#core/access';
import type { Catalog } from '#core/catalog';
import type { SessionSpec } from '#core/sessions';
import { Bell } from '#service/bell';
import type { CatalogReader } from '#store/catalog/catalog-reader';
import { untilAnswered } from '#store/errors';
import type { Claim, CommitReply, SessionStore } from '#store/sessions/session-store';
import type { Step } from '#store/sessions/steps';
import { observer } from './telemetry/observer.js';

export interface Decision {
  steps: Step[];
  /** Keeps the lease, for further commits. */
  hold?: boolean;
}

/** Thrown by a lease that has been taken away. Whoever holds it has nothing left to do. */
export class LeaseLost extends Error {}

/** The right to write to one session, and what it held when that was given. */
export class Lease<Spec extends SessionSpec = SessionSpec> {
  private readonly controller = new AbortController();
  /** Aborts when the lease is lost. */
  readonly signal: AbortSignal = this.controller.signal;
  /** Rings when the lease is lost, and when one of the turn's calls may now run. */
  readonly bell = new Bell();
  /** The state of each call of the open turn, as of the latest commit. */
  calls: string;
  private epoch: number;
  private seq = 0;

  constructor(
    readonly session: string,
    readonly token: string,
    readonly claim: Claim<Spec>,
    private readonly sessions: SessionStore,
    private readonly catalogs: CatalogReader,
  ) {
    this.calls = claim.calls;
    this.epoch = claim.epoch;
    setMaxListeners(0, this.signal);
  }

  lose(): void {
    this.controller.abort(new LeaseLost('The turn was stopped.'));
    this.bell.ring();
  }

  /** Waits for a Redis that is away, for as long as the lease is not known to be lost. */
  patiently<T>(action: () => Promise<T>): Promise<T> {
    return untilAnswered(action, this.signal);
  }

  /** The definitions that the session's task began with. */
  catalog(): Promise<Catalog> {
    const { run, born, revision, spec } = this.claim;
    return this.patiently(() => this.catalogs.catalog(run.tenant, { born, mode: spec.mode, revision }));
  }

  /** Ends the lease, unless `hold` is set. Commits must not overlap. */
  async commit(steps: Step[], hold = false): Promise<void> {
    await this.send({ steps, hold });
  }

  /** Commits what `decide` makes of the permissions. If they change before the commit, it decides again. */
  async decide<D extends Decision>(decide: (permissions: Permissions) => D): Promise<D> {
    const { run, born } = this.claim;
    for (;;) {
      const decision = decide(await this.patiently(() => this.catalogs.permissions(run.tenant, born, this.epoch)));
      const reply = await this.send(decision, this.epoch);
      if (reply.status !== 'stale') return decision;
      this.epoch = reply.epoch;
    }
  }

  /** Lets the next holder take over without waiting for the lease to run out. Tries once. */
  async handBack(): Promise<void> {
    const { session, token } = this;
    await this.sessions.commit({ session, token, seq: ++this.seq, steps: [{ type: 'handBack' }] });
  }

  private async send({ steps, hold }: Decision, epoch?: number): Promise<CommitReply> {
    this.signal.throwIfAborted();
    observer.commit(this, steps);
    const commit = { session: this.session, token: this.token, seq: ++this.seq, steps, hold, epoch };
    const reply = await this.patiently(() => this.sessions.commit(commit));
    if (reply.status === 'done') this.calls = reply.calls;
    if (reply.status === 'lost') this.lose();
    // After a commit that was to end the lease, nothing is left to stop.
    if (hold || reply.status !== 'done') this.signal.throwIfAborted();
    return reply;
  }
}
