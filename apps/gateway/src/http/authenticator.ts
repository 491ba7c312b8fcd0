import type { IncomingHttpHeaders } from 'node:http';
import { Inject, Injectable } from '@nestjs/common';
import { BUILT_IN_ROLES, hasRole } from '#core/access';
import { BatonError } from '#core/errors';
import { LIMITS } from '#core/limits';
import type { Environment } from '#service/environment';
import { ENVIRONMENT } from '#service/tokens';
import { hashOfKey, idOfKey } from '#store/tenants/api-key';
import { CallerStore } from '#store/tenants/caller-store';
import type { Principal } from './access.js';

const OPERATOR = { tenant: 'default', user: 'operator', roles: ['admin'], operator: true };

const badKey = (why: string): BatonError => new BatonError('unauthorized', why, 401);
const unknownKey = (): BatonError => badKey('The key is not known. It may have been deleted.');

/** Node reads header bytes as Latin-1, and names are sent as UTF-8. */
function textOf(header: string | string[]): string {
  return Buffer.from(String(header), 'latin1').toString().trim();
}

function actingAs(caller: Principal, headers: IncomingHttpHeaders): Principal {
  const { 'baton-user': userHeader, 'baton-roles': rolesHeader } = headers;
  if (userHeader === undefined && rolesHeader === undefined) return caller;
  if (!hasRole(caller, 'service')) {
    throw new BatonError('forbidden', 'Baton-User and Baton-Roles need a key with the role "service".', 403);
  }
  const roles = textOf(rolesHeader ?? '')
    .split(',')
    .map((role) => role.trim())
    .filter(Boolean);
  const lacking = BUILT_IN_ROLES.find((role) => roles.includes(role) && !hasRole(caller, role));
  if (lacking) throw new BatonError('forbidden', `The key cannot give the role "${lacking}", which it lacks.`, 403);
  const user = textOf(userHeader ?? '');
  if (user === '' || user.length > LIMITS.nameLength) {
    throw new BatonError('invalid_request', `Baton-User must name a user, in at most ${LIMITS.nameLength} characters.`);
  }
  return { ...caller, user, roles };
}

/** Finds out who makes a request. Nothing is cached, so a deleted key stops working at once. */
@Injectable()
export class Authenticator {
  private readonly operatorHash?: string;

  constructor(
    private readonly callers: CallerStore,
    @Inject(ENVIRONMENT) { adminKey }: Environment,
  ) {
    this.operatorHash = adminKey && hashOfKey(adminKey);
  }

  async identify(headers: IncomingHttpHeaders): Promise<Principal> {
    const key = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
    if (!key) throw badKey('Send a key in the header "Authorization: Bearer KEY".');
    // Only hashes are compared, so timing tells nothing about a key.
    const hash = hashOfKey(textOf(key));
    return actingAs(await (hash === this.operatorHash ? this.operator() : this.holderOf(idOfKey(key), hash)), headers);
  }

  /** The same caller, with its tenant as it is now. */
  async refresh(caller: Principal): Promise<Principal> {
    if (!caller.keyId) return this.operator();
    const stored = await this.callers.key(caller.keyId);
    if (!stored) throw unknownKey();
    return { ...caller, head: stored.head };
  }

  private async operator(): Promise<Principal> {
    const head = await this.callers.obtainHead(OPERATOR.tenant);
    if (!head)
      throw new BatonError('tenant_deleting', 'The tenant "default" is being deleted. Try again shortly.', 503);
    return { ...OPERATOR, head };
  }

  private async holderOf(keyId: string | undefined, hash: string): Promise<Principal> {
    const stored = keyId === undefined ? null : await this.callers.key(keyId);
    if (stored?.hash !== hash) throw unknownKey();
    const { tenant, user, roles, expiresAt } = stored.key;
    if (expiresAt && Date.parse(expiresAt) <= Date.now()) throw badKey(`The key expired at ${expiresAt}.`);
    return { tenant, user, roles, operator: false, keyId, head: stored.head };
  }
}
