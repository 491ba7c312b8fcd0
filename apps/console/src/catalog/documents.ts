import type { DraftView } from '#core/api/catalog';
import type { DefinitionKind, Documents } from '#core/documents';

/** A definition without what the gateway adds to it. Permissions are left out, because they are saved on their own. */
export function documentOf<K extends DefinitionKind>(view: DraftView<K>): Documents[K] {
  const { name, etag, published, changed, warnings, use, ...document } = view;
  return document as unknown as Documents[K];
}

export interface FieldChange {
  field: string;
  before: unknown;
  after: unknown;
}

/** The top-level fields that differ. An empty text is the same as none. */
export function changesBetween(before: object, after: object): FieldChange[] {
  const [old, fresh] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...old.keys(), ...fresh.keys()])]
    .map((field) => ({ field, before: old.get(field), after: fresh.get(field) }))
    .filter((change) => JSON.stringify(change.before ?? '') !== JSON.stringify(change.after ?? ''));
}

/**
 * Lays my changes to `base` over someone else's. `clashes` are the fields that we both changed, in different ways,
 * from theirs to mine; `merged` has mine there.
 */
export function mergeEdits<Document extends object>(
  base: Document,
  mine: Document,
  theirs: Document,
): { merged: Document; clashes: FieldChange[] } {
  const myChanges = changesBetween(base, mine);
  const merged = { ...theirs, ...Object.fromEntries(myChanges.map(({ field, after }) => [field, after])) };
  const theirFields = new Set(changesBetween(base, theirs).map(({ field }) => field));
  return { merged, clashes: changesBetween(theirs, merged).filter(({ field }) => theirFields.has(field)) };
}
