import type { Identity } from '#core/access';
import type { Release } from '#core/api/catalog';
import { definitionKey, type Named } from '#core/catalog';
import { BatonError } from '#core/errors';
import type { CatalogEdit, CatalogState } from '../state.js';
import { draftOf, unknownDefinition } from './drafts.js';

export type Releasing = CatalogEdit & { release: Release };

export function nextRelease(state: CatalogState, by: Identity, now: Date, changes: Release['changes']): Release {
  return { number: state.lastRelease + 1, current: true, createdAt: now.toISOString(), by: by.user, changes };
}

export function publish(state: CatalogState, by: Identity, now: Date, named: Named): Releasing {
  const { kind, name } = draftOf(state, named);
  return { release: nextRelease(state, by, now, [{ kind, name, change: 'published' }]) };
}

export function unpublish(state: CatalogState, by: Identity, now: Date, named: Named): Releasing {
  const entry = state.published.entries.get(definitionKey(named));
  if (!entry) throw unknownDefinition(named, `published ${named.kind}`);
  return { release: nextRelease(state, by, now, [{ kind: entry.kind, name: entry.name, change: 'unpublished' }]) };
}

export function requireRelease({ lastRelease }: CatalogState, number: number): void {
  if (!Number.isInteger(number) || number < 1 || number > lastRelease) {
    throw new BatonError('not_found', `There is no such release. The newest is ${lastRelease || 'yet to come'}.`, 404);
  }
}
