import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { Run, StartRun } from '#core/api/runs';
import { BatonError } from '#core/errors';
import { Bell } from '#service/bell';
import type { Environment } from '#service/environment';
import { Lifetime } from '#service/lifetime';
import { ENVIRONMENT } from '#service/tokens';
import { untilAnswered } from '#store/errors';
import { RunStore } from '#store/runs/run-store';
import type { Principal } from '../http/access.js';
import { RunStarter, type StartOptions } from '../runs/run-starter.js';
import { RunsService } from '../runs/runs.service.js';
import type { Callable } from './callables.js';

export type Call = Pick<StartRun, 'input' | 'params' | 'budget'> & Pick<StartOptions, 'history' | 'idempotencyKey'>;

/** Not a 5xx, which clients would retry by themselves, with all that the run has already done. */
const RUN_FAILED = 424;

/** Runs whose client can only hold its request open. Such a run is cancelled when no one waits for it any more. */
@Injectable()
export class UnattendedRuns implements OnModuleDestroy {
  private readonly waits = new Set<AbortController>();
  private readonly waitEnded = new Bell();
  private isOverdue = false;

  constructor(
    private readonly starter: RunStarter,
    private readonly runs: RunsService,
    private readonly store: RunStore,
    private readonly lifetime: Lifetime,
    @Inject(ENVIRONMENT) { drainMs }: Environment,
  ) {
    lifetime.stopping.addEventListener('abort', () => setTimeout(() => this.giveUp(), drainMs).unref());
  }

  /** A gateway that stops lets its open calls end, for as long as the drain may take. */
  async onModuleDestroy(): Promise<void> {
    while (this.waits.size > 0) await this.waitEnded.wait();
  }

  /** `outcome` must follow at once. */
  start(caller: Principal, { kind, name }: Callable, { history, idempotencyKey, ...body }: Call): Promise<Run> {
    if (this.lifetime.stopping.aborted) throw stopping();
    return this.starter.start(caller, { ...body, [kind]: name }, { unattended: true, history, idempotencyKey });
  }

  /** Gives the run once it has completed, and throws if it ends in another way. `gone` cancels it. */
  async outcome(caller: Principal, id: string, gone: AbortSignal): Promise<Run> {
    const wait = new AbortController();
    const abort = (): void => wait.abort();
    if (gone.aborted || this.isOverdue) abort();
    gone.addEventListener('abort', abort);
    this.waits.add(wait);
    try {
      const waiting = { seconds: Infinity, signal: wait.signal, outlastsStop: true };
      const run = await untilAnswered(() => this.runs.get(caller, id, waiting), wait.signal).catch((error: unknown) => {
        if (!wait.signal.aborted) throw error;
      });
      if (run?.status === 'completed') return run;
      if (run?.error) throw new BatonError(run.error.code, run.error.message, RUN_FAILED);
      const failure = gone.aborted
        ? new BatonError('cancelled', 'The client stopped waiting.', RUN_FAILED)
        : stopping();
      await untilAnswered(() => this.store.cancel(id, failure.message), this.lifetime.overdue);
      throw failure;
    } finally {
      gone.removeEventListener('abort', abort);
      this.waits.delete(wait);
      this.waitEnded.ring();
    }
  }

  private giveUp(): void {
    this.isOverdue = true;
    for (const wait of this.waits) wait.abort();
  }
}

function stopping(): BatonError {
  return new BatonError('gateway_stopping', 'The gateway is stopping, so it cannot wait for a run. Try again.', 503);
}
