import type { FileVersion } from '#core/api/catalog';
import type { Named } from '#core/catalog';
import type { Definition } from '#core/documents';
import { sameUse } from '../state.js';
import type { LocalDefinition } from '../workspace/load.js';
import { conflictIn, type Note, type Remembered, type Sides, sidesOf, type SyncInput, useConflictIn } from './sides.js';

/** Without `wanted`, the definition's files go. */
export interface Rewrite extends Named {
  present?: LocalDefinition;
  wanted?: { definition: Definition; use: string[] };
}

export interface ExportPlan {
  rewrites: Rewrite[];
  conflicts: Note[];
  /** Edits in the files that stay, although the server says otherwise. */
  kept: Note[];
  remember: Remembered;
}

/** The merge of `planApply`, the other way round. The server's rows must have their documents. */
export function planExport(input: SyncInput, force = false): ExportPlan {
  const remember = new Map<string, FileVersion>();
  const plan: ExportPlan = { rewrites: [], conflicts: [], kept: [], remember };
  for (const sides of sidesOf(input)) {
    const { key, kind, name, local, file, server, base } = sides;
    const note = (notes: Note[], message: string): number => notes.push({ kind, name, message });

    const keepFile = !force && fileIsAhead(sides, input.remembered?.has(key) ?? false);
    const isNew = server.draft === null && base.digest === null;
    if (keepFile || (local && isNew)) {
      if (server.draft === base.digest)
        note(plan.kept, `is ${local ? 'ahead' : 'deleted'} in the files, and stays so.`);
      else note(plan.conflicts, conflictIn(sides));
    }
    const takeDraft = !keepFile && !isNew;

    const keepUse = !sameUse(file.use, base.use) && !sameUse(file.use, server.use) && (isNew || !force);
    if (keepUse && !isNew && !sameUse(server.use, base.use)) note(plan.conflicts, useConflictIn(sides));
    const takeUse = !keepUse && !isNew && (local !== undefined || takeDraft);
    const use = takeUse ? server.use : file.use;

    const digest = takeDraft ? server.draft : file.digest;
    if (digest !== file.digest || (local && !sameUse(use, file.use))) {
      const definition = takeDraft
        ? ({ kind, name: server.name, document: server.document } as Definition)
        : local!.entry;
      plan.rewrites.push({ kind, name, present: local, wanted: digest === null ? undefined : { definition, use } });
    }
    const met = { digest: takeDraft ? server.draft : base.digest, use: takeUse ? server.use : base.use };
    if (met.digest !== null) remember.set(key, met);
  }
  return plan;
}

/** A file that is absent counts as deleted only if this very folder had it, and nothing newer is there to fetch. */
function fileIsAhead({ local, file, server, base }: Sides, hadFile: boolean): boolean {
  if (file.digest === server.draft || file.digest === base.digest) return false;
  return local !== undefined || (hadFile && server.draft === base.digest);
}
