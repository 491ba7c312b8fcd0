// What each change to a single definition does. These decide; the store commits.
import { hasRole, type Identity } from '#core/access';
import { Catalog, definitionKey, type Named } from '#core/catalog';
import { BatonError } from '#core/errors';
import { LIMITS } from '#core/limits';
import { sameName } from '#core/names';
import { type Finding, formatFinding, refuseErrors, warningsIn } from '../findings.js';
import { readDraft } from '../kinds.js';
import { checkReferences, type Offered } from '../references.js';
import {
  type CatalogEdit,
  type CatalogState,
  digestOf,
  type Entry,
  entryOf,
  EVERYONE,
  sameUse,
  useOf,
} from '../state.js';
import { Place } from '../validation/place.js';
import { filesOf, textOf } from '../workspace/files.js';

export interface Conditions {
  ifMatch?: string;
  ifNoneMatch?: string;
}

/** What `GET` adds to a draft, and `PUT` therefore lets pass. */
const VIEW_FIELDS = ['etag', 'published', 'changed', 'warnings'];

export function unknownDefinition({ kind, name }: Named, what = kind as string): BatonError {
  return new BatonError('not_found', `There is no ${what} "${name}".`, 404);
}

export function draftOf(state: CatalogState, named: Named): Entry {
  const entry = state.drafts.entries.get(definitionKey(named));
  if (!entry) throw unknownDefinition(named);
  return entry;
}

/** Covers `use` too, so that sending back an old view cannot undo a change of permission. */
export function etagOf({ digest }: Entry, use: readonly string[]): string {
  return `"${digestOf(JSON.stringify([digest, use]))}"`;
}

export function checkConditions(state: CatalogState, named: Named, { ifMatch, ifNoneMatch }: Conditions): void {
  const key = definitionKey(named);
  const entry = state.drafts.entries.get(key);
  const etag = entry && etagOf(entry, useOf(state, key));
  // A proxy that compresses marks the tag as weak, and people leave out the quotes.
  const matches = (header: string): boolean =>
    etag !== undefined && header.split(',').some((tag) => tag.trim() === '*' || tag.includes(etag.slice(1, -1)));
  const refuse = (why: string): never => {
    throw new BatonError('precondition_failed', `The ${named.kind} "${named.name}" ${why}.`, 412);
  };
  if (ifMatch !== undefined && !matches(ifMatch)) refuse('has changed since you read it. Read it again');
  if (ifNoneMatch !== undefined && matches(ifNoneMatch)) refuse('already exists');
}

/** The permissions to write, which are none if `use` is absent or as it was. */
export function changeOfUse(
  state: CatalogState,
  caller: Identity,
  named: Named,
  use?: string[],
): Map<string, string[] | null> {
  const key = definitionKey(named);
  if (!use || sameUse(use, useOf(state, key))) return new Map();
  if (!hasRole(caller, 'admin')) {
    throw new BatonError('forbidden', `Only an admin may change "use" of the ${named.kind} "${named.name}".`, 403);
  }
  return new Map([[key, sameUse(use, EVERYONE) ? null : use]]);
}

export function draftsWith({ drafts }: CatalogState, changes: ReadonlyMap<string, Entry | null>): Catalog {
  return new Catalog([...new Map([...drafts.entries, ...changes]).values()].filter((entry) => entry !== null));
}

/**
 * A fault that the draft already had, because what it names was deleted, does not block other edits to it. Nor does a
 * target, flow or skill that is still to be made: drafts are saved one at a time, and may name each other.
 */
export function checkNewReferences(state: CatalogState, entry: Entry, after: Catalog, offered?: Offered): Finding[] {
  const old = state.drafts.entries.get(definitionKey(entry));
  const check = (definition: Entry, catalog: Catalog): Finding[] =>
    checkReferences(definition, catalog, offered).map(({ agent, dispensable, ...finding }) => ({
      ...finding,
      ...(agent !== undefined && { path: `agents.${agent}.${finding.path}` }),
      ...(dispensable && { warning: true }),
    }));
  const findings = check(entry, after);
  const known = new Set(old && findings.length > 0 ? check(old, state.drafts.catalog).map(formatFinding) : []);
  return findings.map((finding) => (known.has(formatFinding(finding)) ? { ...finding, warning: true } : finding));
}

export function putDraft(
  state: CatalogState,
  caller: Identity,
  named: Named,
  body: unknown,
  offered?: Offered,
): CatalogEdit & { entry: Entry; use: string[]; warnings: string[] } {
  const key = definitionKey(named);
  const old = state.drafts.entries.get(key);
  const name = old?.name ?? named.name;
  const place = new Place();
  const { definition, use } = readDraft(named.kind, name, fromView(body, name, old), place);
  refuseErrors('invalid_definition', place.findings);

  const entry = entryOf(definition);
  const drafts = new Map([[key, entry]]);
  const findings = [
    ...place.findings,
    ...checkFileSizes(entry),
    ...checkNewReferences(state, entry, draftsWith(state, drafts), offered),
  ];
  refuseErrors('invalid_definition', findings);
  return {
    drafts: entry.digest === old?.digest ? undefined : drafts,
    permissions: changeOfUse(state, caller, named, use),
    entry,
    use: use ?? useOf(state, key),
    warnings: warningsIn(findings),
  };
}

/** In a view, `name` is the identity and hides the label, so sending it back leaves the label as it was. */
function fromView(body: unknown, name: string, old?: Entry): unknown {
  if (typeof body !== 'object' || body === null || Array.isArray(body)) return body;
  const fields = Object.fromEntries(Object.entries(body).filter(([field]) => !VIEW_FIELDS.includes(field)));
  return typeof fields.name === 'string' && sameName(fields.name, name)
    ? { ...fields, name: old?.document.name }
    : fields;
}

/** What the gateway takes must load again once it is exported. */
function checkFileSizes(entry: Entry): Finding[] {
  return [...filesOf(entry)]
    .filter(([, content]) => Buffer.byteLength(textOf(content)) > LIMITS.fileBytes)
    .map(([file]) => ({ file, path: '', message: 'would be over the limit of 1 MiB for a workspace file.' }));
}

/** The permission stays: the definition may still be published, or come back with a rollback. */
export function deleteDraft(state: CatalogState, named: Named): CatalogEdit {
  return { drafts: new Map([[definitionKey(draftOf(state, named)), null]]) };
}

export function requireKnown({ drafts, published }: CatalogState, named: Named): void {
  const key = definitionKey(named);
  if (!drafts.entries.has(key) && !published.entries.has(key)) throw unknownDefinition(named);
}
