import type { TargetRow } from '#core/api/catalog';
import { type Catalog, definitionKey, type Named, parseTarget } from '#core/catalog';
import type { Definition } from '#core/documents';
import { BatonError } from '#core/errors';
import { foldName } from '#core/names';
import { ambiguous } from '../references.js';
import { type CatalogEdit, type CatalogState, type Entry, entryOf } from '../state.js';
import { draftOf } from './drafts.js';

type Candidate = Definition<'agent' | 'flow'>;

/** Every agent and flow that could be a target. An agent is its own candidate only if it already lists itself. */
export function targetRows(state: CatalogState, name: string): TargetRow[] {
  const { catalog } = state.drafts;
  const agent = agentDraft(state, name);
  const enabled = new Set(agent.document.targets?.map((entry) => keyOfEntry(catalog, entry)));
  return [...catalog.list('agent'), ...catalog.list('flow')]
    .map((candidate) => ({ candidate, key: definitionKey(candidate) }))
    .filter(({ candidate, key }) => candidate !== agent || enabled.has(key))
    .map(({ candidate: { kind, name, document }, key }) => ({
      name,
      displayName: document.displayName || name,
      type: kind,
      description: document.description ?? '',
      enabled: enabled.has(key),
      published: state.published.entries.has(key),
    }));
}

/** Sets those named, or all. Entries that stay keep their place and spelling. */
export function setTargets(
  state: CatalogState,
  name: string,
  enabled: boolean,
  names?: string[],
): CatalogEdit & { entry: Entry } {
  const { catalog } = state.drafts;
  const agent = agentDraft(state, name);
  const listed = agent.document.targets ?? [];
  const listedKeys = new Set(listed.map((entry) => keyOfEntry(catalog, entry)));

  let targets: string[];
  if (enabled) {
    const all = (): Candidate[] => [...catalog.list('agent'), ...catalog.list('flow')].filter((one) => one !== agent);
    const added = new Set(names?.map((entry) => resolve(catalog, entry)) ?? all());
    targets = [
      ...listed,
      ...[...added].filter((one) => !listedKeys.has(definitionKey(one))).map((one) => spell(catalog, one)),
    ];
  } else {
    // An entry whose target is gone can still be switched off.
    const isDangling = (entry: string): boolean => !catalog.target(entry) && listedKeys.has(keyOfEntry(catalog, entry));
    const keyOf = (entry: string): string =>
      isDangling(entry) ? keyOfEntry(catalog, entry) : definitionKey(resolve(catalog, entry));
    const removed = names ? new Set(names.map(keyOf)) : listedKeys;
    targets = listed.filter((entry) => !removed.has(keyOfEntry(catalog, entry)));
  }
  if (targets.length === listed.length) return { entry: agent };
  const entry = entryOf({ ...agent, document: { ...agent.document, targets } });
  return { drafts: new Map([[definitionKey(agent), entry]]), entry };
}

function agentDraft(state: CatalogState, name: string): Entry & Definition<'agent'> {
  return draftOf(state, { kind: 'agent', name }) as Entry & Definition<'agent'>;
}

function keyOfEntry(catalog: Catalog, entry: string): string {
  const target = catalog.target(entry);
  return target ? definitionKey(target) : `gone:${foldName(entry)}`;
}

function resolve(catalog: Catalog, entry: string): Candidate {
  const { kind, name } = parseTarget(entry);
  const found = (['agent', 'flow'] as const).flatMap((one) => ((kind ?? one) === one && catalog.get(one, name)) || []);
  if (found.length > 1) throw new BatonError('ambiguous_target', ambiguous(name));
  if (!found[0]) throw new BatonError('unknown_target', `There is no ${kind ?? 'agent or flow'} "${name}".`, 404);
  return found[0];
}

function spell(catalog: Catalog, { kind, name }: Named): string {
  const needsKind = catalog.get(kind === 'agent' ? 'flow' : 'agent', name) ?? parseTarget(name).kind;
  return needsKind ? `${kind}:${name}` : name;
}
