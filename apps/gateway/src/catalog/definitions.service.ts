import { Injectable } from '@nestjs/common';
import {
  changeOfUse,
  checkConditions,
  type Conditions,
  deleteDraft,
  putDraft,
  requireKnown,
} from '#catalog/edits/drafts';
import { setTargets, targetRows } from '#catalog/edits/targets';
import type { TargetsChange } from '#catalog/fields/requests';
import { useOf } from '#catalog/state';
import { search, summaries, viewFor, viewOf } from '#catalog/views';
import type { DefinitionSummary, DraftView, TargetRow } from '#core/api/catalog';
import type { Mode, Page } from '#core/api/common';
import { definitionKey, type Named } from '#core/catalog';
import type { DefinitionKind } from '#core/documents';
import { CatalogStore } from '#store/catalog/catalog-store';
import type { Principal } from '../http/access.js';
import { pageOf } from '../http/paging.js';
import { CatalogEditor } from './catalog-editor.js';
import { OfferingsService } from './offerings.service.js';
import type { DefinitionsQuery, SearchQuery } from './requests.js';

/** Drafts, their permissions, and an agent's targets. */
@Injectable()
export class DefinitionsService {
  constructor(
    private readonly catalogs: CatalogStore,
    private readonly editor: CatalogEditor,
    private readonly offerings: OfferingsService,
  ) {}

  async list(caller: Principal, kind: DefinitionKind, query: DefinitionsQuery): Promise<Page<DefinitionSummary>> {
    const state = await this.catalogs.state(caller.tenant);
    return pageOf(search(summaries(state, caller, kind, query.mode ?? 'debug'), query.q), query);
  }

  async get(caller: Principal, named: Named, mode: Mode = 'debug'): Promise<DraftView> {
    return viewFor(await this.catalogs.state(caller.tenant), caller, named, mode);
  }

  async put(caller: Principal, named: Named, body: unknown, conditions: Conditions): Promise<DraftView> {
    const offered = this.offerings.names(caller);
    const { before, edit } = await this.editor.change(caller.tenant, (state) => {
      checkConditions(state, named, conditions);
      return putDraft(state, caller, named, body, offered);
    });
    return { ...viewOf(before, edit.entry, edit.use), ...(edit.warnings.length > 0 && { warnings: edit.warnings }) };
  }

  async delete(caller: Principal, named: Named, conditions: Conditions): Promise<void> {
    await this.editor.change(caller.tenant, (state) => {
      checkConditions(state, named, conditions);
      return deleteDraft(state, named);
    });
  }

  async permissions(caller: Principal, named: Named): Promise<{ use: string[] }> {
    const state = await this.catalogs.state(caller.tenant);
    requireKnown(state, named);
    return { use: useOf(state, definitionKey(named)) };
  }

  async setPermissions(
    caller: Principal,
    named: Named,
    use: string[],
    conditions: Conditions,
  ): Promise<{ use: string[] }> {
    await this.editor.change(caller.tenant, (state) => {
      checkConditions(state, named, conditions);
      requireKnown(state, named);
      return { permissions: changeOfUse(state, caller, named, use) };
    });
    return { use };
  }

  async targets(caller: Principal, agent: string, query: SearchQuery): Promise<Page<TargetRow>> {
    return pageOf(search(targetRows(await this.catalogs.state(caller.tenant), agent), query.q), query);
  }

  async setTargets(caller: Principal, name: string, change: TargetsChange, conditions: Conditions): Promise<DraftView> {
    const named = { kind: 'agent', name } as const;
    const { before, edit } = await this.editor.change(caller.tenant, (state) => {
      checkConditions(state, named, conditions);
      return setTargets(state, name, change.enabled, change.names);
    });
    return viewOf(before, edit.entry, useOf(before, definitionKey(named)));
  }
}
