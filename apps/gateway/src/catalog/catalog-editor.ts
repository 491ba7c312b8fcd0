import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { CatalogEdit, CatalogState } from '#catalog/state';
import { BatonError } from '#core/errors';
import { CatalogStore } from '#store/catalog/catalog-store';

const PATIENCE_MS = 10_000;
const LONGEST_PAUSE_MS = 20;

/** Makes each change to a catalog on its newest state, so that none undoes another. */
@Injectable()
export class CatalogEditor {
  /** Changes in one process take turns, and so only compete with those of other gateways. */
  private readonly lastInLine = new Map<string, Promise<unknown>>();

  constructor(private readonly catalogs: CatalogStore) {}

  /** `decide` runs again whenever another change got in first. It throws to refuse. */
  change<Edit extends CatalogEdit>(
    tenant: string,
    decide: (state: CatalogState) => Edit,
  ): Promise<{ before: CatalogState; edit: Edit }> {
    const deadline = Date.now() + PATIENCE_MS;
    const outcome = (this.lastInLine.get(tenant) ?? Promise.resolve()).then(async () => {
      while (Date.now() < deadline) {
        const before = await this.catalogs.state(tenant);
        const edit = decide(before);
        if (isEmpty(edit) || (await this.catalogs.commit(before, edit))) return { before, edit };
        await sleep(Math.random() * LONGEST_PAUSE_MS);
      }
      throw new BatonError('catalog_busy', 'Too many changes to the catalog are waiting. Try again shortly.', 503);
    });
    const settled = outcome
      .catch(() => undefined)
      .then(() => this.lastInLine.get(tenant) === settled && this.lastInLine.delete(tenant)) as Promise<unknown>;
    this.lastInLine.set(tenant, settled);
    return outcome;
  }
}

function isEmpty({ drafts, permissions, applied, release, rollBackTo }: CatalogEdit): boolean {
  return !(drafts?.size || permissions?.size || applied?.size || release || rollBackTo);
}
