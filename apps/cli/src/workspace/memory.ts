// What a folder held when it last met a catalog. With it, several folders can share one catalog, and an export can
// be edited and applied. Without it, the server's record of the last apply stands in.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Remembered } from '#catalog/sync/sides';
import { messageOf } from '#core/errors';
import { shortHash } from '../private-folder.js';

const FORMAT = 1;

function fileFor(directory: string, catalogId: string): string {
  return path.join(directory, '.baton', 'sync', `${shortHash(catalogId)}.json`);
}

export function recall(directory: string, catalogId: string): Remembered | undefined {
  try {
    const { format, definitions } = JSON.parse(readFileSync(fileFor(directory, catalogId), 'utf8'));
    return format === FORMAT ? new Map(definitions) : undefined;
  } catch {
    return undefined;
  }
}

/** Gives a warning if the folder cannot be written to. */
export function remember(directory: string, catalogId: string, definitions: Remembered): string[] {
  const file = fileFor(directory, catalogId);
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    // In version control it would describe someone else's folder.
    writeFileSync(path.join(path.dirname(file), '.gitignore'), '*\n');
    writeFileSync(`${file}.${process.pid}`, JSON.stringify({ format: FORMAT, definitions: [...definitions] }));
    renameSync(`${file}.${process.pid}`, file);
    return [];
  } catch (error) {
    return [`This folder cannot remember what it held: ${messageOf(error)}`];
  }
}
