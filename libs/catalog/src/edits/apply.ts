import type { Identity } from '#core/access';
import type { FileVersion, Release, WorkspaceChange, WorkspaceRow } from '#core/api/catalog';
import { definitionKey } from '#core/catalog';
import type { DefinitionKind } from '#core/documents';
import { BatonError } from '#core/errors';
import { nameProblem } from '../definition-name.js';
import { type Finding, inFile, refuseErrors } from '../findings.js';
import { readDraft } from '../kinds.js';
import { type CatalogEdit, type CatalogState, type Entry, entryOf, sameUse, useOf } from '../state.js';
import { Place } from '../validation/place.js';
import { changeOfUse, checkNewReferences, draftsWith } from './drafts.js';
import { nextRelease } from './releases.js';

/** Includes deleted definitions whose permission or last applied version is still known. */
export function workspaceRows(
  state: CatalogState,
  applied: ReadonlyMap<string, FileVersion>,
  withDocuments: boolean,
): WorkspaceRow[] {
  const { drafts, published, permissions } = state;
  const keys = new Set([drafts.entries, published.entries, applied, permissions].flatMap((map) => [...map.keys()]));
  return [...keys].sort().map((key) => {
    const [draft, released] = [drafts.entries.get(key), published.entries.get(key)];
    const colon = key.indexOf(':');
    return {
      kind: key.slice(0, colon) as DefinitionKind,
      name: (draft ?? released)?.name ?? key.slice(colon + 1),
      draft: draft?.digest ?? null,
      published: released?.digest ?? null,
      use: useOf(state, key),
      applied: applied.get(key),
      document: withDocuments ? draft?.document : undefined,
    };
  });
}

/** Validates the new drafts, which does not depend on the catalog. Null is a draft to delete. */
export function draftsIn(changes: readonly WorkspaceChange[]): Map<string, Entry | null> {
  const drafts = new Map<string, Entry | null>();
  const seen = new Set<string>();
  const findings = changes.flatMap((change) => {
    const { kind, name, document, remove } = change;
    const key = definitionKey(change);
    const place = new Place();
    if (seen.has(key)) place.error('is changed twice.');
    seen.add(key);
    if (document && remove) place.error('cannot be both replaced and removed.');
    if (document) drafts.set(key, entryOf(readDraft(kind, name, document, place).definition));
    else if (nameProblem(name)) place.error(nameProblem(name)!);
    else if (remove) drafts.set(key, null);
    return about(change, place.findings);
  });
  refuseErrors('invalid_definition', findings);
  return drafts;
}

export function applyChanges(
  state: CatalogState,
  caller: Identity,
  now: Date,
  changes: readonly WorkspaceChange[],
  drafts: Map<string, Entry | null>,
): CatalogEdit {
  const permissions = new Map<string, string[] | null>();
  const applied = new Map<string, FileVersion>();
  const released: Release['changes'] = [];
  for (const change of changes) {
    const key = definitionKey(change);
    const old = state.drafts.entries.get(key);
    if (change.expect.digest !== (old?.digest ?? null) || !sameUse(change.expect.use, useOf(state, key))) {
      throw new BatonError('catalog_changed', `The ${change.kind} "${change.name}" changed meanwhile. Try again.`, 409);
    }
    for (const [, use] of changeOfUse(state, caller, change, change.use)) permissions.set(key, use);
    if (change.applied) applied.set(key, change.applied);

    const draft = drafts.has(key) ? drafts.get(key) : old;
    const current = state.published.entries.get(key);
    if (change.publish && draft?.digest !== current?.digest) {
      const { kind, name } = (draft ?? current)!;
      released.push({ kind, name, change: draft ? 'published' : 'unpublished' });
    }
  }

  const after = draftsWith(state, drafts);
  const findings = [...drafts.values()].flatMap((entry) =>
    entry ? about(entry, checkNewReferences(state, entry, after)) : [],
  );
  refuseErrors('invalid_definition', findings);
  const release = released.length > 0 ? nextRelease(state, caller, now, released) : undefined;
  return { drafts, permissions, applied, release };
}

function about({ kind, name }: { kind: string; name: string }, findings: Finding[]): Finding[] {
  return inFile(`${kind}s/${name}`, findings);
}
