import { tenantKeys } from '../keys.js';

/** Every key of a tenant's catalog. lua/catalog/keys.lua has the same list. Most are indexed by `definitionKey`. */
export const CATALOG_KEYS = [
  /** Hash: the drafts as they are now. */
  'drafts',
  /** Sorted set: the revision at which each draft last changed, so that a reader loads only what is new to it. */
  'touched',
  /** Stream: what each revision replaced, for the debug runs that began before it. */
  'undo',
  /** Hashes by release number: what it changed, and the release that it changed. */
  'releases',
  'parents',
  /** Hash by `number:key`: the definitions that each release added. */
  'published',
  /** Hash: who may use what. */
  'permissions',
  /** Hash: what the workspace files held at the last apply. */
  'applied',
  /** Hash: the parts of a large apply on its way in. */
  'uploads',
] as const;

export function catalogKey(tenant: string, name: (typeof CATALOG_KEYS)[number]): string {
  return `${tenantKeys(tenant).head}:catalog:${name}`;
}
