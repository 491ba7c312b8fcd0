import { hash } from 'node:crypto';
import { isObject } from 'class-validator';
import type { Permissions } from '#core/access';
import type { FileVersion, Release } from '#core/api/catalog';
import type { Catalog } from '#core/catalog';
import type { Audience, Definition } from '#core/documents';

/** A definition as it is stored. `size` is the length of its JSON. */
export type Entry = Definition & { digest: string; size: number };

/** The drafts at one revision, or one release. */
export interface Version {
  entries: ReadonlyMap<string, Entry>;
  catalog: Catalog;
}

/** A tenant's catalog at one moment. */
export interface CatalogState {
  tenant: string;
  born: string;
  /** Rises with every edit. */
  sequence: number;
  /** The current release, and the highest so far. 0 is none. */
  release: number;
  lastRelease: number;
  drafts: Version;
  published: Version;
  permissions: Permissions;
}

/** One atomic change. The maps are by `definitionKey`, and null deletes. */
export interface CatalogEdit {
  drafts?: Map<string, Entry | null>;
  permissions?: Map<string, string[] | null>;
  applied?: Map<string, FileVersion>;
  /** Takes what it publishes from the drafts as they are after this edit. */
  release?: Release;
  rollBackTo?: number;
}

export const EVERYONE = ['*'];

/** The order of fields does not count for the digest. */
export function entryOf({ kind, name, document }: Definition): Entry {
  const json = JSON.stringify([name, document], (_, value: unknown) => (isObject(value) ? sorted(value) : value));
  return { kind, name, document, digest: digestOf(json), size: json.length } as Entry;
}

function sorted(value: object): object {
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function digestOf(text: string): string {
  return hash('sha256', text).slice(0, 32);
}

/** One spelling for audiences that mean the same. */
export function normalUse(use: Audience | readonly string[] = '*'): string[] {
  return use === '*' || use.includes('*') ? EVERYONE : [...new Set(use)].sort();
}

export function sameUse(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((principal, index) => principal === b[index]);
}

export function useOf({ permissions }: CatalogState, key: string): string[] {
  return normalUse(permissions.get(key));
}
