import { isDeepStrictEqual } from 'node:util';
import type { FileVersion, WorkspaceChange } from '#core/api/catalog';
import { sameUse } from '../state.js';
import { conflictIn, type Note, type Remembered, type Sides, sidesOf, type SyncInput, useConflictIn } from './sides.js';

export interface ApplyOptions {
  publish?: boolean;
  force?: boolean;
  /** Also deletes what another folder applied, if this one lacks it. */
  prune?: boolean;
}

export interface ApplyPlan {
  changes: WorkspaceChange[];
  conflicts: Note[];
  /** Edits on the server that stay, although the files say otherwise. */
  kept: Note[];
  /** What to remember once the changes are in place. */
  remember: Remembered;
}

/** A three-way merge, in which a definition and its permission each count as a whole. */
export function planApply(input: SyncInput, { publish = false, force = false, prune }: ApplyOptions): ApplyPlan {
  const plan = { changes: [], conflicts: [], kept: [], remember: new Map<string, FileVersion>() } satisfies ApplyPlan;
  const { changes, conflicts, kept }: ApplyPlan = plan;
  for (const sides of sidesOf(input, prune)) {
    const { key, kind, name, local, file, server, base } = sides;
    const change: Partial<WorkspaceChange> = {};

    const fileChanged = file.digest !== base.digest || (force && replacedByAnotherApply(sides));
    if (fileChanged && file.digest !== server.draft) {
      if (server.draft !== base.digest && !force) conflicts.push({ kind, name, message: conflictIn(sides) });
      if (local) change.document = local.entry.document;
      else change.remove = true;
    }
    const draft = fileChanged ? file.digest : server.draft;

    const useChanged = !sameUse(file.use, base.use);
    if (!sameUse(file.use, server.use) && local) {
      if (useChanged) change.use = file.use;
      else
        kept.push({ kind, name, message: `"use" stays ${JSON.stringify(server.use)}, as it was set on the server.` });
      if (useChanged && !sameUse(server.use, base.use) && (server.draft ?? server.published) && !force) {
        conflicts.push({ kind, name, message: useConflictIn(sides) });
      }
    }

    const inStep = local !== undefined && draft === file.digest;
    if ((fileChanged || useChanged || inStep) && !isDeepStrictEqual(file, server.applied)) change.applied = file;
    if (publish && draft !== server.published && mayPublish(sides, draft, fileChanged)) change.publish = true;
    if (local && !inStep) kept.push({ kind, name, message: keptDraft(draft, publish && !change.publish) });
    if (!local && draft !== null && server.applied?.digest && !input.remembered) {
      kept.push({ kind, name, message: 'was applied from another folder, and stays. --prune deletes it.' });
    }

    if (local) plan.remember.set(key, file);
    if (Object.keys(change).length > 0) {
      changes.push({ kind, name, expect: { digest: server.draft, use: server.use }, ...change });
    }
  }
  return plan;
}

function replacedByAnotherApply({ local, file, server }: Sides): boolean {
  return local !== undefined && server.draft === server.applied?.digest && server.draft !== file.digest;
}

/** Someone else's draft never replaces a published version: it may be half done. */
function mayPublish({ local, file, server }: Sides, draft: string | null, fileChanged: boolean): boolean {
  if (local) return draft === file.digest || server.published === null;
  return draft === null && (fileChanged || server.applied?.digest === null);
}

function keptDraft(draft: string | null, releaseLeftAlone: boolean): string {
  const what = draft === null ? 'stays deleted, as it was on the server' : 'keeps the edit made on the server';
  return `${what}${releaseLeftAlone ? ', and the release is left as it is' : ''}.`;
}
