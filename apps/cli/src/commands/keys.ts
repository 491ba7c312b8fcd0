import type { Key } from '#client/index';
import { connect } from '../connect.js';
import { print, say } from '../terminal/say.js';
import { table } from '../terminal/table.js';
import { harmlessJson, oneLine } from '../terminal/text.js';

interface KeyOptions {
  tenant?: string;
  json?: boolean;
}

export async function listKeys({ tenant, json }: KeyOptions): Promise<void> {
  const keys = await (await connect()).keys.list({ tenant }).all();
  if (json) return print(harmlessJson(keys));
  if (keys.length === 0) return say('No keys. Make one with `baton keys create USER`.');
  print(table([['ID', 'TENANT', 'USER', 'ROLES', 'EXPIRES'], ...keys.map(rowOf)]));
}

export async function createKey(
  user: string,
  { tenant, role, expiresIn, json }: KeyOptions & { role?: string[]; expiresIn?: number },
): Promise<void> {
  const created = await (await connect()).keys.create({ tenant, user, roles: role, expiresIn });
  if (json) return print(harmlessJson(created));
  say(oneLine(`Key ${created.id} for ${created.user} in tenant ${created.tenant}. It is shown only this once:`, 400));
  print(created.key);
}

export async function deleteKey(id: string): Promise<void> {
  await (await connect()).keys.delete(id);
  print(`Key ${id} is deleted, and its open runs are cancelled.`);
}

function rowOf({ id, tenant, user, roles, expiresAt }: Key): string[] {
  return [id, tenant, user, roles.join(',') || '-', expiresAt ?? 'never'];
}
