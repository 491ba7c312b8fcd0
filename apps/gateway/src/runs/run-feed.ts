import { Injectable } from '@nestjs/common';
import type { LiveEvent, RunEvent } from '#core/api/events';
import { Bell } from '#service/bell';
import { Lifetime } from '#service/lifetime';
import { StoreUnavailable } from '#store/errors';
import { CHANNELS } from '#store/keys';
import { type EventPage, RunStore } from '#store/runs/run-store';
import { Subscriber } from '#store/subscriber';
import { OUTAGE_RECHECK_MS, RECHECK_MS } from './run-waiter.js';

/** A live event, or how many stored events there are to read. */
type News = LiveEvent | number;

/** A listener that is this far behind gets only the stored events. */
const MOST_NEWS = 10_000;

/** A run's stored and live events, in the order in which they happened. Listeners of one run share their reads. */
@Injectable()
export class RunFeed {
  private readonly reads = new Map<string, Promise<EventPage | null>>();
  private latest?: { message: string; news: News };

  constructor(
    private readonly runs: RunStore,
    private readonly subscriber: Subscriber,
    private readonly lifetime: Lifetime,
  ) {}

  /**
   * Gives the events after the id `after`, in batches, and an empty batch now and then while nothing happens. Ends after
   * `run.ended`, when the signal aborts, or when the gateway stops. The caller has checked who may read the run.
   */
  async *follow(id: string, after: number, signal: AbortSignal): AsyncGenerator<RunEvent[], void> {
    const bell = new Bell();
    const backlog: News[] = [Infinity];
    const hear = (message?: string): void => {
      if (backlog.length >= MOST_NEWS) backlog.splice(0, backlog.length, Infinity);
      backlog.push(message === undefined ? Infinity : this.parse(message));
      bell.ring();
    };
    const { stopping } = this.lifetime;
    const unhook = bell.ringOnAbort(signal, stopping);
    try {
      await this.subscriber.listen(CHANNELS.run(id), hear);
      while (!signal.aborted && !stopping.aborted) {
        const next = takeNews(backlog);
        if (next === undefined) {
          if (!(await bell.wait(RECHECK_MS))) backlog.push(Infinity);
        } else if (typeof next !== 'number') yield next;
        else if (next > after) {
          const page = await this.read(id, after, next);
          if (page === null) return;
          if (page?.more !== false) backlog.unshift(next);
          if (!page) await bell.wait(OUTAGE_RECHECK_MS);
          const events = page?.events ?? [];
          after += events.length;
          yield events;
          const isPastTheEnd = next === Infinity && page?.run.endedAt && !page.more;
          if (isPastTheEnd || events.at(-1)?.type === 'run.ended') return;
        }
      }
    } finally {
      unhook();
      this.subscriber.leave(CHANNELS.run(id), hear);
    }
  }

  /** Undefined while Redis is away. */
  private async read(id: string, after: number, upTo: number): Promise<EventPage | null | undefined> {
    try {
      if (upTo === Infinity) return await this.runs.events(id, { after, listen: true });
      // Those events are there and never change, so it does not matter when the read began.
      const key = `${id} ${after} ${upTo}`;
      const read = this.reads.get(key) ?? this.runs.events(id, { after, upTo }).finally(() => this.reads.delete(key));
      this.reads.set(key, read);
      return await read;
    } catch (error) {
      if (error instanceof StoreUnavailable) return undefined;
      throw error;
    }
  }

  /** Each listener hears the same message in turn, and gets the same object. */
  private parse(message: string): News {
    if (this.latest?.message !== message) this.latest = { message, news: JSON.parse(message) };
    return this.latest.news;
  }
}

/** Takes the leading live events, or the leading counts as one. */
function takeNews(backlog: News[]): LiveEvent[] | number | undefined {
  if (backlog.length === 0) return undefined;
  const other = backlog.findIndex((news) => typeof news !== typeof backlog[0]);
  const taken = backlog.splice(0, other < 0 ? backlog.length : other);
  return typeof taken[0] === 'number' ? Math.max(...(taken as number[])) : (taken as LiveEvent[]);
}
