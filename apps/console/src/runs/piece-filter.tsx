import { type ReactNode, useMemo, useState } from 'react';
import type { Piece } from '#core/api/runs';
import { formatCount } from '../lib/format.js';
import { Segmented } from '../ui/controls.js';

/** Fewer pieces are all in sight anyway. */
const FEWEST_FILTERED = 20;

/** Finds the open or failed pieces of a large run. Once there are none of the kind chosen, all are shown again. */
export function usePieceFilter(pieces: ReadonlyMap<string, Piece>): { only?: Piece[]; control: ReactNode } {
  const [chosen, setChosen] = useState<'all' | 'open' | 'failed'>('all');
  const groups = useMemo(() => {
    const all = [...pieces.values()];
    return {
      all,
      open: all.filter(({ status }) => status === 'running'),
      failed: all.filter(({ status }) => status === 'failed' || status === 'timeout'),
    };
  }, [pieces]);
  const shown = groups[chosen].length > 0 ? chosen : 'all';
  const labels = (
    [
      ['all', 'All'],
      ['open', 'Open'],
      ['failed', 'Failed'],
    ] as const
  )
    .filter(([group]) => groups[group].length > 0)
    .map(([group, label]) => [group, `${label} ${formatCount(groups[group].length)}`]);
  return {
    only: shown === 'all' ? undefined : groups[shown],
    control: pieces.size >= FEWEST_FILTERED && labels.length > 1 && (
      <div className="row">
        <Segmented label="Show" options={Object.fromEntries(labels)} value={shown} onChange={setChosen} />
      </div>
    ),
  };
}
