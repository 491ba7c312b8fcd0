// What the gateway shows of a catalog, and to whom.
import { hasRole, type Identity, mayUse } from '#core/access';
import type { DefinitionSummary, DraftView } from '#core/api/catalog';
import type { Mode } from '#core/api/common';
import { definitionKey, type Named } from '#core/catalog';
import type { DefinitionKind } from '#core/documents';
import { BatonError } from '#core/errors';
import { foldName } from '#core/names';
import { etagOf, unknownDefinition } from './edits/drafts.js';
import { type CatalogState, type Entry, useOf, type Version } from './state.js';

/** What a caller needs in order to start a run. Prompts, tools and steps are for editors. */
const FIELDS_FOR_USERS = ['displayName', 'description', 'useWhen', 'params', 'lead', 'members', 'shared'];

export function summaries(
  state: CatalogState,
  caller: Identity,
  kind: DefinitionKind,
  mode: Mode,
): DefinitionSummary[] {
  return versionFor(state, caller, mode)
    .catalog.list(kind)
    .filter((definition) => maySee(state, caller, definition))
    .map(({ name, document }) => ({
      kind,
      name,
      displayName: 'displayName' in document ? document.displayName : undefined,
      description: document.description ?? '',
      ...standing(state, caller, definitionKey({ kind, name })),
    }));
}

export function viewFor(state: CatalogState, caller: Identity, named: Named, mode: Mode): DraftView {
  const key = definitionKey(named);
  const entry = versionFor(state, caller, mode).entries.get(key);
  if (!entry || !maySee(state, caller, named)) {
    throw unknownDefinition(named, mode === 'release' ? `published ${named.kind}` : named.kind);
  }
  const view = viewOf(state, entry, useOf(state, key));
  if (hasRole(caller, 'editor')) return view;
  const fields = Object.fromEntries(Object.entries(view).filter(([field]) => FIELDS_FOR_USERS.includes(field)));
  return { name: view.name, ...fields, etag: view.etag, ...standing(state, caller, key) } as DraftView;
}

/** An editor's view. `entry` may be a draft that has just been saved, and is not in `state`. */
export function viewOf(state: CatalogState, entry: Entry, use: string[]): DraftView {
  const key = definitionKey(entry);
  const released = state.published.entries.get(key);
  const draft = entry === released ? state.drafts.entries.get(key) : entry;
  const { name: _label, ...fields } = entry.document;
  return {
    name: entry.name,
    ...fields,
    ...(entry.kind !== 'skill' && { use }),
    etag: etagOf(entry, use),
    published: released !== undefined,
    changed: draft?.digest !== released?.digest,
  } as DraftView;
}

/** The rows whose name or description holds the text, whatever its letter case. */
export function search<T extends { name: string; displayName?: string; description: string }>(rows: T[], q = ''): T[] {
  const wanted = foldForSearch(q.trim());
  if (wanted === '') return rows;
  return rows.filter(({ name, displayName = '', description }) =>
    [name, displayName, description].some((text) => foldForSearch(text).includes(wanted)),
  );
}

/** Greek has a letter for a sigma that ends a word, and a search may end in the middle of one. */
function foldForSearch(text: string): string {
  return foldName(text).replaceAll('ς', 'σ');
}

function versionFor(state: CatalogState, caller: Identity, mode: Mode): Version {
  if (mode === 'release') return state.published;
  if (hasRole(caller, 'editor')) return state.drafts;
  throw new BatonError('forbidden', 'Drafts need the role "editor". Add ?mode=release for what is published.', 403);
}

function maySee({ permissions }: CatalogState, caller: Identity, named: Named): boolean {
  return hasRole(caller, 'editor') || mayUse(caller, permissions, named);
}

function standing(state: CatalogState, caller: Identity, key: string): { published: boolean; changed: boolean } {
  const [draft, released] = [state.drafts.entries.get(key), state.published.entries.get(key)];
  return {
    published: released !== undefined,
    changed: hasRole(caller, 'editor') && draft?.digest !== released?.digest,
  };
}
