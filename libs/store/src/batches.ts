import type { Store } from './store.js';

/** Enough to share a script's fixed costs, and few enough that Redis and this process work at the same time. */
const MOST_REQUESTS = 16;

interface Batch<Request, Result> {
  requests: Request[];
  results: Promise<(Result | { thrown: string })[]>;
  send(): void;
}

/** Sends the requests of one pass of the event loop to a script together. See `handleEach` in lib/engine.lua. */
export class Batches<Request, Result> {
  private readonly open = new Map<number, Batch<Request, Result>>();

  constructor(
    private readonly store: Store,
    private readonly script: string,
  ) {}

  async send(shard: number, request: Request): Promise<Result> {
    const batch = this.open.get(shard) ?? this.begin(shard);
    const index = batch.requests.push(request) - 1;
    if (batch.requests.length === MOST_REQUESTS) batch.send();
    const result = (await batch.results)[index];
    if (result && typeof result === 'object' && 'thrown' in result) throw new Error(`${this.script}: ${result.thrown}`);
    return result as Result;
  }

  private begin(shard: number): Batch<Request, Result> {
    const requests: Request[] = [];
    let send!: () => void;
    const results: Batch<Request, Result>['results'] = new Promise((resolve) => {
      const timer = setImmediate(() => send());
      send = (): void => {
        clearImmediate(timer);
        this.open.delete(shard);
        resolve(this.store.script(this.script, shard, requests));
      };
    });
    const batch = { requests, results, send };
    this.open.set(shard, batch);
    return batch;
  }
}
