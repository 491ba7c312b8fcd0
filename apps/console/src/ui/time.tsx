import type { ReactNode } from 'react';
import { elapsed, formatDuration, formatRelative } from '../lib/format.js';
import { useNow } from '../lib/use-now.js';

export function Time({ value }: { value: string }): ReactNode {
  return (
    <time dateTime={value} title={new Date(value).toLocaleString()}>
      {formatRelative(value, useNow(30_000))}
    </time>
  );
}

/** Counts on while there is no end. */
export function Duration({ start, end }: { start: string; end: string | null }): ReactNode {
  return formatDuration(elapsed(start, end, useNow(end === null && 500)));
}
