import { useQuery } from '@tanstack/react-query';
import { useEffect, useState, useSyncExternalStore } from 'react';
import type { BatonClient, Wait } from '#client/index';
import { isPassing } from '#client/connection';
import { useAccount } from '../app/account.js';
import { REFRESH_MS } from '../lib/queries.js';
import { Store } from '../lib/store.js';
import { RunLog, type RunView } from './run-log.js';

/** A browser opens six connections to a host, for all its tabs. So few are kept open, and none by a hidden tab. */
const MOST_STREAMS = 3;
const REDRAW_MS = 60;

/** `refusal` is why the gateway sends no more events. */
export type FollowedRun = RunView & { refusal?: unknown };

/** Follows the events of runs, the first ones first. */
class RunFeeds extends Store<ReadonlyMap<string, FollowedRun>> {
  private wanted: string[] = [];
  private readonly logs = new Map<string, RunLog>();
  private readonly streams = new Map<string, AbortController>();
  private readonly refusals = new Map<string, unknown>();
  private readonly changed = new Set<string>();

  constructor(private readonly client: BatonClient) {
    super(new Map());
  }

  watch(ids: string[]): void {
    this.wanted = ids;
    const open = ids.filter((id) => !this.logs.get(id)?.ended && !this.refusals.has(id)).slice(0, MOST_STREAMS);
    for (const [id, stream] of this.streams) {
      if (open.includes(id)) continue;
      stream.abort();
      this.streams.delete(id);
    }
    for (const id of open) if (!this.streams.has(id)) void this.follow(id);
  }

  private async follow(id: string): Promise<void> {
    const stream = new AbortController();
    const log = this.logs.get(id) ?? new RunLog(id);
    this.streams.set(id, stream);
    this.logs.set(id, log);
    log.dropUnfinishedAnswers();
    try {
      for await (const event of this.client.runs.events(id, { after: log.lastEventId, signal: stream.signal })) {
        log.apply(event);
        this.redraw(id);
      }
    } catch (error) {
      if (!stream.signal.aborted && !isPassing(error)) this.refusals.set(id, error);
      this.redraw(id);
    }
    if (!log.ended) await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
    if (stream.signal.aborted) return;
    this.streams.delete(id);
    this.watch(this.wanted);
  }

  private redraw(id: string): void {
    if (this.changed.size === 0) setTimeout(() => this.publish(), REDRAW_MS);
    this.changed.add(id);
  }

  private publish(): void {
    const views = new Map(this.get());
    for (const id of this.changed) views.set(id, { ...this.logs.get(id)!.view(), refusal: this.refusals.get(id) });
    this.changed.clear();
    this.set(views);
  }
}

/** A live view of each of these runs, by id, once its first events have come. `ids` must keep its identity. */
export function useRunViews(ids: string[]): ReadonlyMap<string, FollowedRun> {
  const { client } = useAccount();
  const [feeds] = useState(() => new RunFeeds(client));
  useEffect(() => {
    const watch = (): void => feeds.watch(document.hidden ? [] : ids);
    watch();
    document.addEventListener('visibilitychange', watch);
    return () => document.removeEventListener('visibilitychange', watch);
  }, [feeds, ids]);
  useEffect(() => () => feeds.watch([]), [feeds]);
  return useSyncExternalStore(feeds.subscribe, feeds.get);
}

export type Waits = ReadonlyMap<string, Wait | undefined>;

const NO_WAITS: Waits = new Map();

/** What each open piece waits for. No event tells that, so the tree is fetched, and a large one less often. */
export function useWaits(runId: string, isOpen: boolean): Waits {
  const { client } = useAccount();
  const { data } = useQuery({
    queryKey: ['waits', runId],
    queryFn: async ({ signal }) =>
      new Map((await client.runs.tree(runId, { signal })).map(({ id, waitingFor }) => [id, waitingFor])),
    enabled: isOpen,
    refetchInterval: ({ state }) => 1000 + 3 * (state.data?.size ?? 0),
  });
  return (isOpen && data) || NO_WAITS;
}
