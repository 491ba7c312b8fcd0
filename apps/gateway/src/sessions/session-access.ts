import { Injectable } from '@nestjs/common';
import { hasRole, refusalToUse } from '#core/access';
import { guardsOf } from '#core/addresses';
import type { Mode } from '#core/api/common';
import type { Catalog } from '#core/catalog';
import { CatalogReader } from '#store/catalog/catalog-reader';
import { revisionOf } from '#store/runs/run-store';
import type { FoundSession } from '#store/sessions/session-view';
import { oversees, type Principal } from '../http/access.js';

/** A session is seen by its user and by admins. A shared team's member is seen by all who may send it work now. */
@Injectable()
export class SessionAccess {
  constructor(private readonly catalogs: CatalogReader) {}

  async judgeFor(caller: Principal): Promise<(found: FoundSession) => boolean> {
    const { tenant, head } = caller;
    const catalog = (mode: Mode): Promise<Catalog> =>
      this.catalogs.catalog(tenant, { born: head.born, mode, revision: revisionOf(head, mode) });
    const [permissions, release, debug] = await Promise.all([
      this.catalogs.permissions(tenant, head.born, head.epoch),
      catalog('release'),
      hasRole(caller, 'editor') ? catalog('debug') : undefined,
    ]);
    return ({ session, spec }) => {
      if (oversees(caller, session)) return true;
      const catalog = { release, debug }[spec.mode];
      if (session.user !== null || session.tenant !== tenant || !catalog) return false;
      const isStillShared = catalog.get('team', session.team ?? '')?.document.shared;
      const guards = isStillShared && guardsOf(catalog, spec);
      return !!guards && !refusalToUse(caller, permissions, guards);
    };
  }
}
