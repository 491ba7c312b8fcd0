import { BatonClient } from '#client/index';
import { call } from '#models/stand-in';
import { eventually } from './signals.js';
import type { Stack } from './stack.js';
import type { TestTenant } from './tenant.js';

export const SHORT_LEASE = { BATON_LEASE_MS: '1000' };

/** Hands its input to the agent `clerk`, and answers with what comes of it. */
export const boss = {
  targets: ['clerk'],
  reply: ({ turn, prompt, results }) =>
    turn === 0 ? call('delegate', { agent: 'clerk', prompt }) : (results[0].output ?? results[0].error.code),
};

/** A client that does not try again. */
export const impatient = (stack: Stack, { key }: TestTenant) =>
  new BatonClient({ url: stack.url, key, retrySeconds: 0 });

/** Deletes every key of every queue. */
export async function emptyQueues(stack: Stack) {
  await stack.servers.each(async (server) => Promise.all((await server.keys('bull:*')).map((key) => server.del(key))));
}

/** Waits until some queue holds this many jobs that no one has taken. */
export function jobsWaiting(stack: Stack, queue: string, count: number) {
  return eventually(
    () => stack.redis.llen(`bull:{${queue}}:${queue}:wait`),
    (length) => length === count,
  );
}

export async function usedMemory(stack: Stack) {
  const infos = await stack.servers.each((server) => server.info('memory'));
  const bytes = (info: string, name: string) => Number(new RegExp(`^${name}:(\\d+)`, 'm').exec(info)![1]);
  return infos.map((info) => bytes(info, 'used_memory') - bytes(info, 'mem_not_counted_for_evict'));
}

/** Sets each server's memory limit so that this share of it is in use. Zero lifts the limit. */
export async function fillRedis(stack: Stack, share: number) {
  const limits = (await usedMemory(stack)).map((used) => (share ? Math.round(used / share) : 0));
  await Promise.all(stack.servers.nodes.map(({ direct }, index) => direct.config('SET', 'maxmemory', limits[index]!)));
}
