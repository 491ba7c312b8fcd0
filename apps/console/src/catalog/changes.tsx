import { type Change, diffLines } from 'diff';
import type { ReactNode } from 'react';
import { formatJson, plural } from '../lib/format.js';
import { Labelled } from '../ui/page.js';
import type { FieldChange } from './documents.js';

const CONTEXT_LINES = 3;

function asLines(value: unknown): string {
  if (value === undefined || value === '') return '';
  return `${typeof value === 'string' ? value : formatJson(value)}\n`;
}

function Hunk({ value, added, removed }: Partial<Change>): ReactNode {
  const lines = value ? value.slice(0, -1).split('\n') : [];
  const marked = (mark: string, some: string[]): string => some.map((line) => `${mark} ${line}`).join('\n');
  if (added) return <ins data-tone="good">{marked('+', lines)}</ins>;
  if (removed) return <del data-tone="bad">{marked('−', lines)}</del>;
  const skipped = lines.length - 2 * CONTEXT_LINES;
  if (skipped > 1) lines.splice(CONTEXT_LINES, skipped, `… ${plural(skipped, 'unchanged line')}`);
  return <span className="muted">{marked(' ', lines)}</span>;
}

function FieldDiff({ field, before, after }: FieldChange): ReactNode {
  const [old, fresh] = [asLines(before), asLines(after)];
  // A text that was rewritten throughout is shown whole, because comparing it line by line takes too long.
  const hunks = diffLines(old, fresh, { maxEditLength: 1000 }) ?? [
    { value: old, removed: true },
    { value: fresh, added: true },
  ];
  return (
    <Labelled label={field}>
      <div className="card diff" tabIndex={0}>
        {hunks.map((hunk, index) => (
          <Hunk key={index} {...hunk} />
        ))}
      </div>
    </Labelled>
  );
}

export function Changes({ changes }: { changes: FieldChange[] }): ReactNode {
  return changes.map((change) => <FieldDiff key={change.field} {...change} />);
}
