import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronRight } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useMemo, useRef, useState } from 'react';
import type { Piece } from '#core/api/runs';
import { formatCount, formatDuration, tokensOf } from '../lib/format.js';
import { useNow } from '../lib/use-now.js';
import { indentOf, PieceBar, PieceName } from './piece-cells.js';
import { childrenOf, spanOf, ticksOf, treeRows, withAncestors } from './tree-rows.js';
import type { Waits } from './use-run-views.js';

const ROW_HEIGHT = 34;
const ROWS_A_PAGE = 12;

interface TimelineProps {
  pieces: ReadonlyMap<string, Piece>;
  /** Hides all but these and those above them. */
  only?: Piece[];
  waits: Waits;
  live: boolean;
  selected: Piece;
  onSelect: (id: string) => void;
}

function Axis({ length }: { length: number }): ReactNode {
  return (
    <div className="timeline-row axis" aria-hidden>
      <span>Work</span>
      <span className="track">
        {ticksOf(length).map((ms) => (
          <span key={ms} className="tick" style={{ left: `${(100 * ms) / length}%` }}>
            {ms === 0 ? '0' : formatDuration(ms)}
          </span>
        ))}
      </span>
      <span className="figure">Time</span>
      <span className="figure">Tokens</span>
    </div>
  );
}

/** The run's tree, with a bar for each piece. Only the rows in sight are drawn. */
export function Timeline({ pieces, only, waits, live, selected, onSelect }: TimelineProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const prefix = useId();
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const span = spanOf(pieces.values(), useNow(live && 200));
  const rows = useMemo(() => {
    const children = childrenOf(only ? withAncestors(pieces, only) : pieces);
    return treeRows(children, children.get(null) ?? [], ({ id }) => !closed.has(id));
  }, [pieces, only, closed]);
  // eslint-disable-next-line react-hooks/incompatible-library -- only the React Compiler minds, and it is not used
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
    // Room for the axis.
    paddingStart: ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
  });

  const position = rows.findIndex(({ piece }) => piece.id === selected.id);
  const shownSelection = useRef('');
  useEffect(() => {
    // Only a new selection scrolls: rows that arrive above the old one must not pull the view back to it.
    if (shownSelection.current !== selected.id && position >= 0) list.scrollToIndex(position);
    shownSelection.current = selected.id;
  }, [list, selected.id, position]);

  function toggle(id: string): void {
    setClosed(new Set(closed.has(id) ? [...closed].filter((other) => other !== id) : [...closed, id]));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const goTo = (index: number): void => onSelect(rows[Math.max(0, Math.min(index, rows.length - 1))]!.piece.id);
    const isOpen = !!rows[position]?.childCount && !closed.has(selected.id);
    const actions: Record<string, () => unknown> = {
      ArrowDown: () => goTo(position + 1),
      ArrowUp: () => goTo(position - 1),
      PageDown: () => goTo(position + ROWS_A_PAGE),
      PageUp: () => goTo(position - ROWS_A_PAGE),
      Home: () => goTo(0),
      End: () => goTo(rows.length),
      ArrowLeft: () => (isOpen ? toggle(selected.id) : selected.parent && onSelect(selected.parent)),
      ArrowRight: () => (closed.has(selected.id) ? toggle(selected.id) : isOpen && goTo(position + 1)),
    };
    if (!actions[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    actions[event.key]?.();
  }

  return (
    <div className="card timeline">
      <div
        ref={scroller}
        role="tree"
        aria-label="Timeline"
        aria-activedescendant={prefix + selected.id}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: list.getTotalSize() }}>
          <Axis length={span.length} />
          {list.getVirtualItems().map(({ index, start }) => {
            const { piece, depth, childCount } = rows[index]!;
            const wait = waits.get(piece.id);
            return (
              <div
                key={piece.id}
                id={prefix + piece.id}
                className="timeline-row"
                role="treeitem"
                aria-level={depth + 1}
                aria-selected={piece.id === selected.id}
                aria-expanded={childCount > 0 ? !closed.has(piece.id) : undefined}
                style={{ top: start }}
                onClick={() => onSelect(piece.id)}
              >
                <span className="piece" style={indentOf(depth)}>
                  <ChevronRight className="twisty" onClick={() => toggle(piece.id)} />
                  <PieceName piece={piece} wait={wait} />
                </span>
                <PieceBar piece={piece} wait={wait} span={span} />
                <span className="figure">{formatCount(tokensOf(piece.usage))}</span>
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}
