import { hash, randomBytes } from 'node:crypto';

/** How many hash tags tenants are spread over. Part of the stored format. */
export const SHARD_COUNT = 16;
export const SHARDS = Array.from({ length: SHARD_COUNT }, (_, shard) => shard);

export const FORMAT_KEY = 'baton:format';

/** Messages on these only make things sooner. */
export const CHANNELS = {
  /** `abort TOKEN` when a lease is revoked, `live RUN` when someone starts to listen to a run. */
  control: 'baton:control',
  /** The id of each run that has ended or needs the user. */
  runs: 'baton:runs',
  /** The key of each cancel that a client sends for a call of its own. */
  callCancels: 'baton:call-cancels',
  /** How many stored events a run has, when it has new ones, or the JSON of a live event. */
  run: (id: string): string => `baton:run:${id}`,
};

/** Makes any text safe as one part of a key: the result has no `:`, brace or space. */
export function escapeName(name: string): string {
  return encodeURIComponent(name.toWellFormed());
}

export function shardOfTenant(tenant: string): number {
  return hash('sha256', tenant, 'buffer').readUInt8() % SHARD_COUNT;
}

/** Run, session, work, key. */
export type IdKind = 'r' | 's' | 'w' | 'k';

const ID_PATTERN = /^[rswk][0-9a-f][0-9A-Za-z_-]{16}$/;
const ID_BYTES = 12;
let entropy = Buffer.alloc(0);

/** An id is its kind, its shard and 96 bits, so that it can be found without knowing its tenant. */
export function newId(kind: IdKind, shard: number): string {
  if (entropy.length < ID_BYTES) entropy = randomBytes(ID_BYTES * 256);
  const id = kind + shard.toString(16) + entropy.toString('base64url', 0, ID_BYTES);
  entropy = entropy.subarray(ID_BYTES);
  return id;
}

/** The same parts always give the same id. */
export function derivedId(kind: IdKind, shard: number, parts: unknown[]): string {
  return kind + shard.toString(16) + hash('sha256', JSON.stringify(parts), 'buffer').toString('base64url', 0, ID_BYTES);
}

/** Check ids from outside with this before they go into a key. */
export function isId(kind: IdKind, id: string): boolean {
  return id.startsWith(kind) && ID_PATTERN.test(id);
}

export function shardOfId(id: string): number {
  return parseInt(id.charAt(1), 16);
}

export function shardPrefix(shard: number): string {
  return `baton:{${shard}}:`;
}

/** The hash of a run, session, piece of work or key. Its other keys add a suffix to this one. */
export function recordKey(id: string): string {
  return shardPrefix(shardOfId(id)) + id;
}

export interface TenantKeys {
  shard: number;
  /** The tenant's hash. Its other keys add a suffix to this one. */
  head: string;
  debugRuns: string;
}

export function tenantKeys(tenant: string): TenantKeys {
  const shard = shardOfTenant(tenant);
  const head = `${shardPrefix(shard)}t:${escapeName(tenant)}`;
  return { shard, head, debugRuns: `${head}:debug` };
}
