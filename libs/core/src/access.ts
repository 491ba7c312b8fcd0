import { type AgentRef, definitionKey, type Named } from './catalog.js';

export const BUILT_IN_ROLES = ['admin', 'editor', 'service'] as const;
export type BuiltInRole = (typeof BUILT_IN_ROLES)[number];

/** On whose behalf something happens. It goes with every hand-off. */
export interface Identity {
  tenant: string;
  user: string;
  roles: string[];
}

/** Who may use what, by `definitionKey`. What has no entry is open to everyone in the tenant. */
export type Permissions = ReadonlyMap<string, readonly string[]>;

/** An admin is also an editor. */
export function hasRole({ roles }: Identity, role: BuiltInRole): boolean {
  return roles.includes(role) || (role === 'editor' && roles.includes('admin'));
}

/** The entries of an audience that would include this identity. */
export function principalsOf({ user, roles }: Identity): string[] {
  return ['*', `user:${user}`, ...roles.map((role) => `role:${role}`)];
}

export function isAmong(identity: Identity, audience: readonly string[]): boolean {
  return principalsOf(identity).some((principal) => audience.includes(principal));
}

export function mayUse(identity: Identity, permissions: Permissions, target: Named): boolean {
  if (permissions.size === 0 || hasRole(identity, 'admin')) return true;
  const audience = permissions.get(definitionKey(target));
  return audience === undefined || isAmong(identity, audience);
}

/** A team's or flow's own agents fall under its permission. */
export function guardOf({ name, owner }: AgentRef): Named {
  return owner ?? { kind: 'agent', name };
}

/** Why the identity may not use all of these, if it may not. */
export function refusalToUse(
  identity: Identity,
  permissions: Permissions,
  targets: readonly Named[],
): { code: 'permission_denied'; message: string } | undefined {
  const denied = targets.find((target) => !mayUse(identity, permissions, target));
  if (!denied) return undefined;
  return {
    code: 'permission_denied',
    message: `The user "${identity.user}" may not use the ${denied.kind} "${denied.name}". An admin can grant that.`,
  };
}
