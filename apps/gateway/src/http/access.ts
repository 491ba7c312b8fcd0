import { createParamDecorator } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import type { FastifyRequest } from 'fastify';
import { hasRole, type Identity } from '#core/access';
import { BatonError } from '#core/errors';
import type { TenantHead } from '#store/tenants/caller-store';

/** `user` is anyone with a key. */
export type AccessLevel = 'public' | 'user' | 'editor' | 'admin' | 'operator';

/** Who makes a request. For a service key that acts for a user, the identity is that user's. */
export interface Principal extends Identity {
  operator: boolean;
  /** The operator's key has no id. */
  keyId?: string;
  head: TenantHead;
}

/** Further members of a route's problems, for clients of another protocol that look for errors elsewhere. */
export type ErrorMembers = (error: BatonError) => object;

declare module 'fastify' {
  interface FastifyContextConfig {
    access?: AccessLevel;
    errorMembers?: ErrorMembers;
  }
  interface FastifyRequest {
    caller: Principal;
  }
}

/** Says who may call a route. A route that does not say, a plugin's included, is the operator's alone. */
export function Access(access: AccessLevel, errorMembers?: ErrorMembers): MethodDecorator {
  return RouteConfig({ access, errorMembers });
}

/** Injects the `Principal`. */
export const Caller = createParamDecorator((_, context) => context.switchToHttp().getRequest<FastifyRequest>().caller);

/** `action` completes "… needs the role". */
export function requireAccess(caller: Principal, level: AccessLevel, action = 'This route'): void {
  if (level === 'public' || level === 'user' || caller.operator) return;
  if (level === 'operator') throw new BatonError('forbidden', `${action} needs the operator's key.`, 403);
  if (!hasRole(caller, level)) throw new BatonError('forbidden', `${action} needs the role "${level}".`, 403);
}

/** Whether the caller may read and cancel what belongs to this user. To anyone else it does not exist. */
export function oversees(caller: Principal, owner: { tenant: string; user?: string | null }): boolean {
  if (caller.operator) return true;
  return caller.tenant === owner.tenant && (caller.user === owner.user || hasRole(caller, 'admin'));
}

export function notFound(what: string, id: string): BatonError {
  return new BatonError('not_found', `There is no ${what} ${JSON.stringify(id.slice(0, 300))}.`, 404);
}

/** Only the operator may name a tenant other than its own. */
export function requireTenant(caller: Principal, tenant = caller.tenant): string {
  if (tenant !== caller.tenant) requireAccess(caller, 'operator', 'Another tenant');
  return tenant;
}

/** The tenant that a list is held to. The operator's lists span all tenants, unless it names one. */
export function tenantToList(caller: Principal, tenant?: string): string | undefined {
  return caller.operator ? tenant : requireTenant(caller, tenant);
}
