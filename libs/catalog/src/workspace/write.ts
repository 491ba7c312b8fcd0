import { lstatSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { refuseErrors } from '../findings.js';
import { readDraft } from '../kinds.js';
import type { Rewrite } from '../sync/plan-export.js';
import { Place } from '../validation/place.js';
import { type Content, editJsonc, filesOf, textOf } from './files.js';

/** Touches only the files whose content differs, and leaves alone whatever else is in the folders. */
export function writeDefinitions(directory: string, rewrites: readonly Rewrite[]): void {
  // Names become paths, so they are checked here too, before anything is written.
  const place = new Place();
  for (const { wanted } of rewrites) {
    if (wanted) readDraft(wanted.definition.kind, wanted.definition.name, wanted.definition.document, place);
  }
  refuseErrors('invalid_definition', place.findings);
  for (const rewrite of rewrites) write(directory, rewrite);
}

function write(directory: string, { present, wanted }: Rewrite): void {
  const before = present ? filesOf(present.entry, present.use, present.source) : new Map<string, Content>();
  const source = present?.entry.name === wanted?.definition.name ? present?.source : undefined;
  const after = wanted ? filesOf(wanted.definition, wanted.use, source) : new Map<string, Content>();

  // First, because on some file systems a name that changed only its case is still the same path.
  for (const path of before.keys()) if (!after.has(path)) remove(directory, path);
  for (const [path, content] of after) {
    const old = before.get(path);
    if (isDeepStrictEqual(old, content)) continue;
    const absolute = join(directory, path);
    const edited = typeof old === 'object' && editJsonc(new TextDecoder().decode(readFileSync(absolute)), old, content);
    mkdirSync(dirname(absolute), { recursive: true });
    writeFileSync(absolute, edited || textOf(content));
  }
}

/** Also removes the folders that this empties, short of `agents/` and its like. */
function remove(directory: string, path: string): void {
  rmSync(join(directory, path));
  for (let folder = dirname(path); folder.includes('/'); folder = dirname(folder)) {
    const absolute = join(directory, folder);
    if (readdirSync(absolute).length > 0 || lstatSync(absolute).isSymbolicLink()) return;
    rmdirSync(absolute);
  }
}
