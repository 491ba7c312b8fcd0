import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Budget } from '#core/api/common';
import type { Run, StartRun } from '#core/api/runs';
import { BatonError } from '#core/errors';
import { DEFAULT_BUDGET_TURNS, LIMITS } from '#core/limits';
import { nameOf, type RunSpec } from '#core/sessions';
import type { Entry } from '#core/transcript';
import { observer } from '#runtime/telemetry/observer';
import { StoreUnavailable } from '#store/errors';
import { derivedId, newId, shardOfTenant } from '#store/keys';
import { RunStore, type StartRefusal } from '#store/runs/run-store';
import { type StoredRun, toRun } from '#store/runs/run-view';
import type { Principal } from '../http/access.js';
import { Authenticator } from '../http/authenticator.js';
import { Destinations } from './destinations.js';
import { RunWaiter, type Waiting } from './run-waiter.js';

export interface StartOptions {
  idempotencyKey?: string;
  /** Gives the run only once it has ended or needs the user, or this time is up. */
  wait?: Waiting;
  /** No one can answer a question or give an approval. A new conversation is not listed, and expires with the run. */
  unattended?: boolean;
  /** What a new conversation begins with. */
  history?: Entry[];
}

const REFUSALS: Record<Exclude<StartRefusal, 'stale'>, () => BatonError> = {
  store_full: () => new StoreUnavailable('90% full, and takes no new runs'),
  tenant_paused: () => new BatonError('tenant_paused', 'The tenant is paused. The operator can resume it.', 403),
  tokens_per_day: () => new BatonError('tokens_per_day', 'The tenant has used its tokens for today (UTC).', 429),
  too_many_runs: () =>
    new BatonError('too_many_runs', `The tenant has ${LIMITS.openRuns} open runs, which is the limit.`, 429),
  mailbox_full: () =>
    new BatonError('mailbox_full', `The session has ${LIMITS.unreadMails} unread mails, which is the limit.`, 429),
  not_found: () => new BatonError('not_found', 'The session has been deleted.', 404),
};

function withinLimit({ turns = DEFAULT_BUDGET_TURNS, tokens, seconds }: Budget = {}, most: Budget | null): Budget {
  const least = (a?: number, b?: number): number | undefined => (a && b ? Math.min(a, b) : (a ?? b));
  return {
    turns: least(turns, most?.turns),
    tokens: least(tokens, most?.tokens),
    seconds: least(seconds, most?.seconds),
  };
}

/** The body's fields come in their declared order, but params come in the client's. */
function fingerprintOf({ params = {}, ...body }: StartRun, history: Entry[] = []): string {
  return hash('sha256', JSON.stringify([body, Object.entries(params).sort(), ...history]), 'base64url').slice(0, 22);
}

@Injectable()
export class RunStarter {
  constructor(
    private readonly destinations: Destinations,
    private readonly runs: RunStore,
    private readonly waiter: RunWaiter,
    private readonly authenticator: Authenticator,
  ) {}

  /** The run is on disk when this resolves. */
  async start(caller: Principal, body: StartRun, options: StartOptions = {}): Promise<Run> {
    const { idempotencyKey: key, wait } = options;
    const { tenant, user, head } = caller;
    const shard = shardOfTenant(tenant);
    const id = key === undefined ? newId('r', shard) : derivedId('r', shard, [tenant, head.born, user, key]);
    const fingerprint = key === undefined ? undefined : fingerprintOf(body, options.history);

    const open = async (): Promise<StoredRun> => {
      const run = await this.open(caller, body, options, { id, fingerprint }).catch(async (error: unknown) => {
        // A retry gets its run even if the target has since been unpublished.
        const earlier = fingerprint && !(error instanceof StoreUnavailable) && (await this.runs.get(id));
        if (earlier) return earlier;
        throw error;
      });
      if (run.fingerprint === (fingerprint ?? null)) return run;
      throw new BatonError('idempotency_conflict', 'That Idempotency-Key has been used with another body.', 409);
    };
    return toRun(await (wait ? this.waiter.until(id, open, wait) : open()));
  }

  private async open(
    caller: Principal,
    body: StartRun,
    options: StartOptions,
    identity: { id: string; fingerprint?: string },
  ): Promise<StoredRun> {
    const { unattended, history } = options;
    const transient = unattended && body.agent !== undefined;
    const {
      target,
      id,
      spec: session,
      plan,
      delivery,
    } = await this.destinations.resolve(caller, body, { history, transient });
    const { tenant, user, roles, head, keyId } = caller;
    const spec: RunSpec = {
      tenant,
      user,
      roles,
      target,
      agent: nameOf(session),
      conversation: session.role === 'conversation' || undefined,
      mode: session.mode,
      space: session.space,
      unattended,
    };
    const budget = withinLimit(body.budget, head.maxBudget);
    const run = { ...identity, spec, input: body.input, session: id, plan, delivery, budget, head, keyId, transient };
    const reply = await observer.start(run, this.runs);
    if ('run' in reply) return reply.run;
    if (reply.refused !== 'stale') throw REFUSALS[reply.refused]();
    return this.open(await this.authenticator.refresh(caller), body, options, identity);
  }
}
