import type { ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import type { Mode, Piece } from '#client/index';
import { LiveFlow } from '../flows/live-flow.js';
import { formatCount } from '../lib/format.js';
import { runPath } from '../lib/paths.js';
import { useNow } from '../lib/use-now.js';
import { indentOf, PieceBar, PieceName } from '../runs/piece-cells.js';
import type { RunView } from '../runs/run-log.js';
import { childrenOf, spanOf, treeRows } from '../runs/tree-rows.js';
import { useWaits } from '../runs/use-run-views.js';

const MOST_ROWS = 12;

interface HandOffsProps {
  run: string;
  mode: Mode;
  view: RunView;
  roots: Piece[];
}

/** Work that the chat's session handed off, and all that came of it, as a small timeline. */
export function HandOffs({ run, mode, view, roots }: HandOffsProps): ReactNode {
  const navigate = useNavigate();
  const sender = view.pieces.get(roots[0]?.parent ?? '');
  // What comes back to the sender, and what it does then, is further down in the chat.
  const rows = treeRows(childrenOf(view.pieces), roots, ({ session }) => session !== sender?.session).filter(
    ({ piece }) => piece.kind !== 'result',
  );
  const pieces = rows.map(({ piece }) => piece);
  const live = pieces.some(({ status }) => status === 'running');
  const span = spanOf(pieces, useNow(live && 200));
  const waits = useWaits(run, live);
  return (
    <>
      {sender && roots[0]?.kind === 'step' && (
        <LiveFlow
          flow={sender}
          mode={mode}
          pieces={view.pieces}
          onSelect={(piece) => void navigate(runPath(run, piece))}
        />
      )}
      <div className="card hand-offs" role="group" aria-label="Hand-offs">
        {rows.slice(0, MOST_ROWS).map(({ piece, depth }) => (
          <Link key={piece.id} className="timeline-row" to={runPath(run, piece.id)}>
            <span className="piece" style={indentOf(depth)}>
              <PieceName piece={piece} wait={waits.get(piece.id)} />
            </span>
            <PieceBar piece={piece} wait={waits.get(piece.id)} span={span} />
          </Link>
        ))}
        {rows.length > MOST_ROWS && (
          <Link className="timeline-row small" to={runPath(run)}>
            See {formatCount(rows.length - MOST_ROWS)} more
          </Link>
        )}
      </div>
    </>
  );
}
