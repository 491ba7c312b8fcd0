import type { ReactNode } from 'react';
import type { Piece, Wait } from '#core/api/runs';
import { elapsed, formatDuration } from '../lib/format.js';
import { STATUSES, StatusIcon } from '../ui/status.js';
import type { Span } from './tree-rows.js';
import { briefWaitLabel, kindLabel, statusOf, waitLabel } from './wording.js';

/** Deeper pieces are not pushed in any further, so that their names stay in sight. */
const DEEPEST_INDENT = 8;

export function indentOf(depth: number): { paddingLeft: number } {
  return { paddingLeft: Math.min(depth, DEEPEST_INDENT) * 16 };
}

interface PieceProps {
  piece: Piece;
  wait: Wait | undefined;
}

export function PieceName({ piece, wait }: PieceProps): ReactNode {
  // A member's own name comes first, because a narrow column cuts the end off.
  const [name, team] = piece.target.split('/').reverse();
  return (
    <>
      <StatusIcon status={statusOf(piece, wait)} />
      <span className="clip" title={piece.description ?? piece.prompt?.slice(0, 300)}>
        <span className="name">{name}</span>{' '}
        <span className="muted small">
          {piece.description ?? kindLabel(piece)}
          {team && ` · ${team}`}
        </span>
      </span>
    </>
  );
}

/** Where the piece lies in the span, and how long it took. */
export function PieceBar({ piece, wait, span }: PieceProps & { span: Span }): ReactNode {
  const ms = elapsed(piece.startedAt, piece.endedAt, span.start + span.length);
  const share = (part: number): string => `${(100 * part) / span.length}%`;
  const { error } = piece.result ?? {};
  const notes = piece.result ? error && [error.message, error.code] : wait && [waitLabel(wait), briefWaitLabel(wait)];
  return (
    <>
      <span className="track" data-tone={STATUSES[statusOf(piece, wait)].tone}>
        <span
          className={piece.status === 'completed' ? 'bar' : 'bar hollow'}
          title={notes?.[0]}
          style={{ left: share(Date.parse(piece.startedAt) - span.start), width: share(ms) }}
        >
          {notes && (
            <>
              <span className="whole">{notes[0]}</span>
              <span className="brief">{notes[1]}</span>
            </>
          )}
        </span>
      </span>
      <span className="figure">{formatDuration(ms)}</span>
    </>
  );
}
