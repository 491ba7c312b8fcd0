import { hash, randomBytes } from 'node:crypto';
import { isId, newId, shardOfTenant } from '../keys.js';

const PREFIX = 'baton_';

/** A key holds its own id, so that it is found in one read. Only `hash` is stored. */
export function mintKey(tenant: string): { id: string; key: string; hash: string } {
  const id = newId('k', shardOfTenant(tenant));
  const key = `${PREFIX}${id}.${randomBytes(24).toString('base64url')}`;
  return { id, key, hash: hashOfKey(key) };
}

export function hashOfKey(key: string): string {
  return hash('sha256', key, 'base64url');
}

export function idOfKey(key: string): string | undefined {
  const id = key.slice(PREFIX.length, key.indexOf('.'));
  return isId('k', id) ? id : undefined;
}
