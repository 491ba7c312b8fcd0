import type { Redis } from 'ioredis';
import { BatonError } from '#core/errors';
import { type Connection, mastersOf } from './connection.js';
import { FORMAT_KEY } from './keys.js';

/** The layout of what is stored. Raise it with any change that an earlier release would misread. */
export const FORMAT_VERSION = 1;

const unfit = (message: string): BatonError => new BatonError('unfit_redis', message);

async function checkServer(server: Redis, checkDurability: boolean): Promise<void> {
  const info = await server.info();
  const field = (name: string): string | undefined => new RegExp(`^${name}:(.*?)\\r?$`, 'm').exec(info)?.[1];
  const [version = '0', policy] = [field('redis_version'), field('maxmemory_policy')];
  if (parseInt(version) < 7) throw unfit(`Baton needs Redis 7 or later, or Valkey, and this is Redis ${version}.`);
  if (policy !== 'noeviction') {
    throw unfit(
      `Redis may evict keys (maxmemory-policy is ${policy}), which would lose work. ` +
        'Set "maxmemory-policy noeviction" in its configuration.',
    );
  }
  if (checkDurability && field('aof_enabled') !== '1') {
    throw unfit(
      'Redis has no append-only file, so a restart would lose work. Set "appendonly yes" and "appendfsync always" in ' +
        'its configuration. If it is made durable in another way, set BATON_REDIS_DURABILITY=unchecked.',
    );
  }
}

async function checkFormat(redis: Connection): Promise<void> {
  const stored = (await redis.get(FORMAT_KEY)) ?? (await redis.set(FORMAT_KEY, FORMAT_VERSION, 'NX', 'GET'));
  if (stored === null || Number(stored) <= FORMAT_VERSION) return;
  throw unfit(
    `The data in Redis has the format version ${stored}, and this Baton reads up to ${FORMAT_VERSION}. Upgrade Baton.`,
  );
}

/** Throws a `BatonError` that says how to fix it if this Redis could lose or garble work. */
export async function checkFitness(redis: Connection, checkDurability: boolean): Promise<void> {
  await Promise.all(mastersOf(redis).map((server) => checkServer(server, checkDurability)));
  await checkFormat(redis);
}
