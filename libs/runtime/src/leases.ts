import { randomUUID } from 'node:crypto';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { SessionSpec } from '#core/sessions';
import type { Environment } from '#service/environment';
import { Lifetime } from '#service/lifetime';
import { log } from '#service/log';
import { repeat } from '#service/repeat';
import { ENVIRONMENT } from '#service/tokens';
import { CatalogReader } from '#store/catalog/catalog-reader';
import { untilAnswered } from '#store/errors';
import { CHANNELS, shardOfId } from '#store/keys';
import { failed } from '#store/sessions/records';
import { type ClaimRequest, SessionStore } from '#store/sessions/session-store';
import { Subscriber } from '#store/subscriber';
import { Lease } from './lease.js';
import { MOST_DEATHS, Quarantine } from './quarantine.js';
import { observer } from './telemetry/observer.js';

/** Often enough that a cancel reaches its turn in time even if the message about it is lost. */
export const renewalMs = (leaseMs: number): number => Math.min(leaseMs / 3, 1000);

/** Takes, renews and gives up the leases of this process. */
@Injectable()
export class Leases implements OnModuleInit {
  private readonly held = new Map<string, Lease>();
  private readonly liveRuns = new LRUCache<string, true>({ max: 10_000 });
  private readonly leaseMs: number;
  private readonly quarantine = new Quarantine();

  constructor(
    private readonly sessions: SessionStore,
    private readonly catalogs: CatalogReader,
    private readonly subscriber: Subscriber,
    private readonly lifetime: Lifetime,
    @Inject(ENVIRONMENT) { leaseMs }: Environment,
  ) {
    this.leaseMs = leaseMs;
  }

  onModuleInit(): void {
    const { overdue } = this.lifetime;
    void this.subscriber.listen(CHANNELS.control, (message = '') => this.hear(message));
    void repeat(() => this.renew(), overdue);
    overdue.addEventListener('abort', () => this.held.forEach((lease) => lease.lose()));
  }

  /** Whether someone listens to the run that the lease works for. */
  isLive({ claim }: Lease): boolean {
    return claim.live || this.liveRuns.has(claim.runId);
  }

  /** Runs one turn of the session, if it has one to run and no one else is at it. `turn` must end the lease. */
  async hold<Spec extends SessionSpec>(
    session: string,
    turn: (lease: Lease<Spec>) => Promise<void>,
    known?: number,
  ): Promise<void> {
    const request = { session, token: randomUUID(), leaseMs: this.leaseMs, known };
    await this.take(request, turn as (lease: Lease) => Promise<void>);
  }

  private async take(request: ClaimRequest, turn: (lease: Lease) => Promise<void>): Promise<void> {
    const { session, token } = request;
    const { overdue } = this.lifetime;
    const claim = await untilAnswered(() => this.sessions.claim(request), overdue);
    if (!claim) return;
    if ('suspect' in claim) {
      return this.quarantine.admit(claim.suspect, () => this.take({ ...request, admits: claim.suspect }, turn));
    }
    const lease = new Lease(session, token, claim, this.sessions, this.catalogs);
    this.held.set(token, lease);
    if (overdue.aborted) lease.lose();
    try {
      await (claim.deaths < MOST_DEATHS ? observer.turn(lease, () => turn(lease)) : failAsCrashed(lease));
    } catch (error) {
      await this.giveUp(lease, error);
    } finally {
      this.held.delete(token);
    }
  }

  private async giveUp(lease: Lease, error: unknown): Promise<void> {
    if (this.lifetime.overdue.aborted) return lease.handBack();
    if (lease.signal.aborted) return;
    log.error({ err: error, run: lease.claim.runId, session: lease.session }, 'A turn failed');
    const failure = { code: 'internal_error', message: "The turn failed. The service's log has the cause." };
    await lease.commit([{ type: 'finish', outcome: failed(failure) }]).finally(() => lease.lose());
  }

  private hear(message: string): void {
    const [verb, id = ''] = message.split(' ');
    if (verb === 'abort') this.held.get(id)?.lose();
    else if (verb === 'live') this.liveRuns.set(id, true);
  }

  private async renew(): Promise<number> {
    const byShard = new Map<number, Lease[]>();
    for (const lease of this.held.values()) {
      const shard = shardOfId(lease.session);
      if (!byShard.get(shard)?.push(lease)) byShard.set(shard, [lease]);
    }
    // Not awaited: on a cluster, one node that hangs must not hold up the others' leases.
    for (const [shard, leases] of byShard) {
      this.renewAll(shard, leases).catch((err) => log.debug({ err }, 'Leases could not be renewed'));
    }
    return renewalMs(this.leaseMs);
  }

  private async renewAll(shard: number, leases: Lease[]): Promise<void> {
    const states = await this.sessions.renew(
      shard,
      leases.map(({ session, token }) => [session, token]),
      this.leaseMs,
    );
    leases.forEach((lease, index) => {
      if (states[index] === 'lost') lease.lose();
      else if (states[index] === 'nudged') lease.bell.ring();
    });
  }
}

function failAsCrashed(lease: Lease): Promise<void> {
  const message = `${MOST_DEATHS} processes died on this turn, so it is not tried again.`;
  log.error({ run: lease.claim.runId, session: lease.session }, message);
  return lease.commit([{ type: 'finish', outcome: failed({ code: 'crashed', message }) }]);
}
