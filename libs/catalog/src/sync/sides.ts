import type { FileVersion, WorkspaceRow } from '#core/api/catalog';
import { definitionKey, type Named } from '#core/catalog';
import { BatonError } from '#core/errors';
import { EVERYONE } from '../state.js';
import type { LocalDefinition } from '../workspace/load.js';

/** What this folder held when it was last applied or exported, by `definitionKey`. */
export type Remembered = ReadonlyMap<string, FileVersion>;

export interface SyncInput {
  files: ReadonlyMap<string, LocalDefinition>;
  server: readonly WorkspaceRow[];
  /** Missing in a fresh checkout. */
  remembered?: Remembered;
}

/** One definition in the files, on the server, and as it was when the two last met. */
export interface Sides extends Named {
  key: string;
  local?: LocalDefinition;
  file: FileVersion;
  server: WorkspaceRow;
  base: FileVersion;
}

export interface Note extends Named {
  message: string;
}

const ABSENT: FileVersion = { digest: null, use: EVERYONE };

/** With `prune`, whatever any folder has applied counts as having been in this one. */
export function sidesOf({ files, server, remembered }: SyncInput, prune = false): Sides[] {
  const rows = new Map(server.map((row) => [definitionKey(row), row]));
  return [...new Set([...files.keys(), ...rows.keys()])].map((key) => {
    const local = files.get(key);
    const { kind, name } = local?.entry ?? rows.get(key)!;
    const row = rows.get(key) ?? { kind, name, draft: null, published: null, use: EVERYONE };
    // What another folder applied, and this one never had, was not deleted here.
    const base = remembered?.get(key) ?? (local || prune ? row.applied : undefined) ?? ABSENT;
    const file = { digest: local?.entry.digest ?? null, use: local?.use ?? base.use };
    return { key, kind, name, local, file, server: row, base };
  });
}

export function formatNote({ kind, name, message }: Note): string {
  return `${kind} "${name}": ${message}`;
}

export function refuseConflicts(conflicts: readonly Note[], advice: string): void {
  if (conflicts.length > 0) throw new BatonError('conflict', [...conflicts.map(formatNote), advice].join('\n'), 409);
}

export function conflictIn({ file, server, base }: Sides): string {
  if (base.digest === null) return 'the server has a different one of that name.';
  const [here, there] = [file.digest, server.draft].map((digest) => (digest === null ? 'deleted' : 'changed'));
  return `${here} in the files, and ${there} on the server.`;
}

export function useConflictIn({ file, server }: Sides): string {
  return `"use" changed to ${JSON.stringify(file.use)} in the files, and to ${JSON.stringify(server.use)} on the server.`;
}
