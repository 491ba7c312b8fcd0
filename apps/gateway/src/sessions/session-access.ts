import { Injectable } from '@nestjs/common';
import { hasRole, refusalToUse } from '#core/access';
import { guardsOf } from '#core/addresses';
import type { FoundSession } from '#store/sessions/session-view';
import { oversees, type Principal } from '../http/access.js';
import { CallerCatalog } from '../http/caller-catalog.js';

/** A session is seen by its user and by admins. A shared team's member is seen by all who may send it work now. */
@Injectable()
export class SessionAccess {
  constructor(private readonly catalogs: CallerCatalog) {}

  async judgeFor(caller: Principal): Promise<(found: FoundSession) => boolean> {
    const [permissions, release, debug] = await Promise.all([
      this.catalogs.permissions(caller),
      this.catalogs.definitions(caller, 'release'),
      hasRole(caller, 'editor') ? this.catalogs.definitions(caller, 'debug') : undefined,
    ]);
    return ({ session, spec }) => {
      if (oversees(caller, session)) return true;
      const catalog = { release, debug }[spec.mode];
      if (session.user !== null || session.tenant !== caller.tenant || !catalog) return false;
      const isStillShared = catalog.get('team', session.team ?? '')?.document.shared;
      const guards = isStillShared && guardsOf(catalog, spec);
      return !!guards && !refusalToUse(caller, permissions, guards);
    };
  }
}
