import { formatNote, type Note } from '#catalog/sync/sides';
import type { WorkspaceChange } from '#core/api/catalog';
import type { Named } from '#core/catalog';
import { say } from '../terminal/say.js';
import { count, harmless, paint } from '../terminal/text.js';
import type { Applied } from './apply.js';
import type { Exported } from './export.js';

const MOST_LINES = 40;

export function sayWarnings(warnings: readonly string[], kept: readonly Note[] = []): void {
  for (const warning of warnings) say(`${paint('yellow', 'warning:')} ${harmless(warning)}`);
  for (const line of shortened(kept.map(formatNote))) say(`${paint('cyan', 'note:')} ${line}`);
}

/** A line for each change, and a last one that sums up. */
export function describeApplied({ changes, total, release }: Applied): string[] {
  if (changes.length === 0) return [`Nothing to apply: ${count(total, 'definition')}, unchanged.`];
  const outcome = release === undefined ? '' : ` Release ${release} is current.`;
  return [...listed(changes, verbsFor), `Applied ${count(changes.length, 'change')}.${outcome}`];
}

export function describeExported({ rewrites }: Exported): string[] {
  if (rewrites.length === 0) return ['Nothing to export: the server has nothing new.'];
  const lines = listed(rewrites, ({ present, wanted }) => (!wanted ? 'deleted' : present ? 'updated' : 'created'));
  return [...lines, `Exported ${count(rewrites.length, 'change')}.`];
}

function verbsFor({ expect, document, remove, use, publish }: WorkspaceChange): string {
  const hasDraft = !remove && (document ?? expect.digest);
  return [
    document && (expect.digest ? 'updated' : 'created'),
    remove && 'deleted',
    use && `use ${JSON.stringify(use)}`,
    publish && (hasDraft ? 'published' : 'unpublished'),
  ]
    .filter(Boolean)
    .join(', ');
}

function listed<T extends Named>(items: readonly T[], describe: (item: T) => string): string[] {
  return shortened(items.map((item) => `${item.kind} ${item.name}: ${describe(item)}`)).map((line) => `  ${line}`);
}

function shortened(lines: readonly string[]): string[] {
  const shown = lines.slice(0, MOST_LINES).map((line) => harmless(line));
  return lines.length > MOST_LINES ? [...shown, `and ${lines.length - MOST_LINES} more`] : shown;
}
