import { mkdirSync } from 'node:fs';
import { refuseErrors } from '#catalog/findings';
import { planExport, type Rewrite } from '#catalog/sync/plan-export';
import { type Note, refuseConflicts } from '#catalog/sync/sides';
import { readWorkspace } from '#catalog/workspace/load';
import { writeDefinitions } from '#catalog/workspace/write';
import type { BatonClient } from '#client/index';
import type { WorkspaceState } from '#core/api/catalog';
import { recall, remember } from './memory.js';

export interface Exported {
  rewrites: Rewrite[];
  kept: Note[];
  warnings: string[];
}

/** Writes the drafts into a folder, new or not. Writes nothing if a file there is broken or in conflict. */
export async function exportWorkspace(
  directory: string,
  { force }: { force?: boolean },
  client: BatonClient,
): Promise<Exported> {
  const state = await client.request<WorkspaceState>('GET', '/v1/workspace', { query: { documents: true } });
  mkdirSync(directory, { recursive: true });
  const workspace = readWorkspace(directory);
  refuseErrors('invalid_workspace', workspace.findings);

  const remembered = workspace.hasLayout ? recall(directory, state.id) : undefined;
  const plan = planExport({ files: workspace.definitions, server: state.definitions, remembered }, force);
  refuseConflicts(
    plan.conflicts,
    'Nothing was written. Export into another folder to compare; --force overwrites the files.',
  );
  writeDefinitions(directory, plan.rewrites);
  return { rewrites: plan.rewrites, kept: plan.kept, warnings: remember(directory, state.id, plan.remember) };
}
