import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Bell } from '#service/bell';
import { Lifetime } from '#service/lifetime';
import { StoreUnavailable } from '#store/errors';
import { CHANNELS } from '#store/keys';
import { RunStore } from '#store/runs/run-store';
import type { StoredRun } from '#store/runs/run-view';
import { Subscriber } from '#store/subscriber';
import { notFound } from '../http/access.js';

export interface Waiting {
  seconds: number;
  /** Aborts when the client has gone. */
  signal: AbortSignal;
  /** Goes on while the gateway drains, for a client that cannot ask again. */
  outlastsStop?: boolean;
}

/** How often to look without having been told to, in case a message was lost. */
export const RECHECK_MS = 5000;
export const OUTAGE_RECHECK_MS = 500;

const isRunning = ({ status, requests }: StoredRun): boolean => status === null && requests.length === 0;

/** Holds requests until their runs end or need the user. */
@Injectable()
export class RunWaiter implements OnModuleInit {
  private readonly bells = new Map<string, Set<Bell>>();

  constructor(
    private readonly runs: RunStore,
    private readonly subscriber: Subscriber,
    private readonly lifetime: Lifetime,
  ) {}

  onModuleInit(): void {
    void this.subscriber.listen(CHANNELS.runs, (id) => this.ring(id));
    this.lifetime.stopping.addEventListener('abort', () => this.ring());
  }

  /** `first` gives the run as it is now. If Redis goes away meanwhile, the run is given as it was last seen. */
  async until(id: string, first: () => Promise<StoredRun>, waiting: Waiting): Promise<StoredRun> {
    const { seconds, signal, outlastsStop } = waiting;
    const isLetGo = (): boolean => signal.aborted || (this.lifetime.stopping.aborted && !outlastsStop);
    const end = Date.now() + seconds * 1000;
    const bell = new Bell();
    const bells = this.bells.get(id) ?? new Set();
    this.bells.set(id, bells.add(bell));
    const unhook = bell.ringOnAbort(signal);
    try {
      let run = await first();
      let pauseMs = RECHECK_MS;
      while (isRunning(run) && Date.now() < end && !isLetGo()) {
        await bell.wait(Math.min(pauseMs, end - Date.now()));
        const now = await this.reread(id);
        [run, pauseMs] = now ? [now, RECHECK_MS] : [run, OUTAGE_RECHECK_MS];
      }
      return run;
    } finally {
      unhook();
      if (bells.delete(bell) && bells.size === 0) this.bells.delete(id);
    }
  }

  private async reread(id: string): Promise<StoredRun | undefined> {
    try {
      const run = await this.runs.get(id);
      if (!run) throw notFound('run', id);
      return run;
    } catch (error) {
      if (error instanceof StoreUnavailable) return undefined;
      throw error;
    }
  }

  /** Without an id, for every run. */
  private ring(id?: string): void {
    for (const bells of id === undefined ? this.bells.values() : [this.bells.get(id) ?? []]) {
      for (const bell of bells) bell.ring();
    }
  }
}
