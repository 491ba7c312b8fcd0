import { applyChanges, draftsIn, workspaceRows } from '#catalog/edits/apply';
import { deleteDraft, putDraft } from '#catalog/edits/drafts';
import type { CatalogEdit, CatalogState, Entry, Version } from '#catalog/state';
import type { BatonClient } from '#client/index';
import type { FileVersion } from '#core/api/catalog';
import { Catalog, definitionKey, type Named } from '#core/catalog';

export const ADMIN = { tenant: 'default', user: 'ada', roles: ['admin'] };

function changed<T>(map: ReadonlyMap<string, T>, changes: Iterable<readonly [string, T | null]> = []): Map<string, T> {
  return new Map([...new Map([...map, ...changes])].filter(([, value]) => value !== null) as [string, T][]);
}

function version(entries: Map<string, Entry>): Version {
  return { entries, catalog: new Catalog(entries.values()) };
}

/** The gateway's decisions over plain maps, for tests that make thousands of edits. */
export class MemoryCatalog {
  private applied = new Map<string, FileVersion>();
  state: CatalogState = {
    ...{ tenant: 'default', born: '1', sequence: 0, release: 0, lastRelease: 0 },
    ...{ drafts: version(new Map()), published: version(new Map()), permissions: new Map() },
  };

  /** As much of a client as `apply` and `export` use. */
  readonly client = {
    offerings: async () => ({ tools: [], mcpServers: [] }),
    request: async (method: string, _path: string, { body }: any = {}) => {
      if (method === 'GET') return { id: 'memory', definitions: workspaceRows(this.state, this.applied, true) };
      const { changes } = body;
      const edit = applyChanges(this.state, ADMIN, new Date(), changes, draftsIn(changes));
      this.commit(edit);
      return { release: edit.release?.number };
    },
  } as unknown as BatonClient;

  commit(edit: CatalogEdit): void {
    const drafts = changed(this.state.drafts.entries, edit.drafts);
    const released = edit.release?.changes.map((change) => {
      const key = definitionKey(change);
      return [key, change.change === 'published' ? drafts.get(key)! : null] as const;
    });
    const release = edit.release?.number ?? this.state.release;
    this.applied = changed(this.applied, edit.applied);
    this.state = {
      ...this.state,
      ...{ release, lastRelease: release, drafts: version(drafts) },
      published: version(changed(this.state.published.entries, released)),
      permissions: changed(this.state.permissions, edit.permissions),
    };
  }

  put(named: Named, draft: object): void {
    this.commit(putDraft(this.state, ADMIN, named, draft));
  }

  delete(named: Named): void {
    this.commit(deleteDraft(this.state, named));
  }

  draft(key: string): any {
    return this.state.drafts.entries.get(key)?.document;
  }

  published(key: string): any {
    return this.state.published.entries.get(key)?.document;
  }
}
