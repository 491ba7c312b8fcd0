import { Injectable } from '@nestjs/common';
import { type Permissions, refusalToUse } from '#core/access';
import type { Mode } from '#core/api/common';
import type { Catalog, Named } from '#core/catalog';
import { BatonError } from '#core/errors';
import { CatalogReader } from '#store/catalog/catalog-reader';
import { revisionOf } from '#store/runs/run-store';
import { type Principal, requireAccess } from './access.js';

/** The definitions and permissions of a caller's tenant, as they were when its request came in. */
@Injectable()
export class CallerCatalog {
  constructor(private readonly catalogs: CatalogReader) {}

  /** Refuses the drafts to anyone but an editor. */
  definitions(caller: Principal, mode: Mode): Promise<Catalog> {
    if (mode === 'debug') requireAccess(caller, 'editor', 'The mode debug');
    const { tenant, head } = caller;
    return this.catalogs.catalog(tenant, { born: head.born, mode, revision: revisionOf(head, mode) });
  }

  permissions({ tenant, head }: Principal): Promise<Permissions> {
    return this.catalogs.permissions(tenant, head.born, head.epoch);
  }

  async requireUse(caller: Principal, targets: Named[]): Promise<void> {
    const refusal = refusalToUse(caller, await this.permissions(caller), targets);
    if (refusal) throw new BatonError(refusal.code, refusal.message, 403);
  }
}
