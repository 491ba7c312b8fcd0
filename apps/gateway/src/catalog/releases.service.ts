import { Injectable } from '@nestjs/common';
import { checkConditions, type Conditions } from '#catalog/edits/drafts';
import { publish, requireRelease, unpublish } from '#catalog/edits/releases';
import type { Release } from '#core/api/catalog';
import type { Page, PageQuery } from '#core/api/common';
import type { Named } from '#core/catalog';
import { badCursor } from '#core/cursors';
import { DEFAULT_PAGE_SIZE } from '#core/limits';
import { CatalogStore } from '#store/catalog/catalog-store';
import type { Principal } from '../http/access.js';
import { CatalogEditor } from './catalog-editor.js';

@Injectable()
export class ReleasesService {
  constructor(
    private readonly catalogs: CatalogStore,
    private readonly editor: CatalogEditor,
  ) {}

  publish(caller: Principal, named: Named, conditions: Conditions): Promise<Release> {
    return this.release(publish, caller, named, conditions);
  }

  unpublish(caller: Principal, named: Named, conditions: Conditions): Promise<Release> {
    return this.release(unpublish, caller, named, conditions);
  }

  /** The cursor is a release's number, so new releases do not shift the pages. */
  async list({ tenant }: Principal, { cursor, limit = DEFAULT_PAGE_SIZE }: PageQuery): Promise<Page<Release>> {
    if (cursor !== undefined && !/^\d+$/.test(cursor)) throw badCursor();
    const state = await this.catalogs.state(tenant);
    const first = Math.min(Number(cursor ?? Infinity), state.lastRelease);
    const numbers = Array.from({ length: Math.min(limit, first) }, (_, index) => first - index);
    return {
      items: await this.catalogs.releases(state, numbers),
      ...(first > limit && { next: String(first - limit) }),
    };
  }

  async get({ tenant }: Principal, number: number): Promise<Release> {
    const state = await this.catalogs.state(tenant);
    requireRelease(state, number);
    return (await this.catalogs.releases(state, [number]))[0]!;
  }

  async rollBack({ tenant }: Principal, number: number): Promise<Release> {
    const { before } = await this.editor.change(tenant, (state) => {
      requireRelease(state, number);
      return { rollBackTo: number };
    });
    return (await this.catalogs.releases({ ...before, release: number }, [number]))[0]!;
  }

  private async release(
    decide: typeof publish,
    caller: Principal,
    named: Named,
    conditions: Conditions,
  ): Promise<Release> {
    const { edit } = await this.editor.change(caller.tenant, (state) => {
      checkConditions(state, named, conditions);
      return decide(state, caller, new Date(), named);
    });
    return edit.release;
  }
}
