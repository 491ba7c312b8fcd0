import { foldName } from '#core/names';
import type { AgentSession, Space } from '#core/sessions';
import { derivedId, escapeName, shardOfTenant } from '../keys.js';

const instanceOf = (team: string, { user, mode, space }: Space): unknown[] => [foldName(team), user, mode, space];

/** A member has one session in each space, so its id follows from who it is. */
export function memberId(tenant: string, born: string, member: AgentSession): string {
  const { name, owner } = member.agent;
  return derivedId('s', shardOfTenant(tenant), [
    tenant,
    born,
    foldName(name),
    ...instanceOf(owner?.name ?? '', member),
  ]);
}

/** Names the memory of one instance of a team. `space` comes from `teamSpace`. */
export function memoryScope(team: string, space: Space): string {
  return escapeName(JSON.stringify(instanceOf(team, space)));
}
