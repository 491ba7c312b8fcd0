import { Injectable } from '@nestjs/common';
import { Registry } from 'prom-client';
import { BatonError } from '#core/errors';
import { Lifetime } from '#service/lifetime';
import { StoreUnavailable } from '#store/errors';
import { shardPrefix, SHARDS } from '#store/keys';
import { Store } from '#store/store';
import { inTime } from './in-time.js';
import { gauge, processMetrics } from './metrics.js';

/** Reads gauges from Redis into the registry of one scrape. */
export type GaugeReader = (registry: Registry) => Promise<void>;

/** What a process says about itself, on the gateway's port and on BATON_OPS_PORT alike. */
@Injectable()
export class Monitor {
  readonly gaugeReaders: GaugeReader[] = [];

  constructor(
    private readonly store: Store,
    private readonly lifetime: Lifetime,
  ) {}

  /** Throws a 503 that says why the process should get no work. */
  async requireReady(): Promise<void> {
    if (this.lifetime.stopping.aborted) throw new BatonError('draining', 'The process is shutting down.', 503);
    await this.reachRedis();
  }

  /** In Prometheus's text format. While Redis is away, the gauges that come from it are left out. */
  async metrics(): Promise<string> {
    const scrape = new Registry();
    const redisUp = gauge(scrape, 'redis_up', 'Whether Redis answers this process.');
    try {
      await this.reachRedis();
      redisUp.set(1);
      await Promise.all(this.gaugeReaders.map((read) => read(scrape)));
    } catch (error) {
      if (!(error instanceof StoreUnavailable)) throw error;
    }
    return Registry.merge([processMetrics(), scrape]).metrics();
  }

  /** Asks each shard, since a ping would reach only one node of a cluster. */
  private async reachRedis(): Promise<void> {
    await inTime(this.store, (redis) => Promise.all(SHARDS.map((shard) => redis.exists(`${shardPrefix(shard)}due`))));
  }
}
