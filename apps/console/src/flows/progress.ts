import type { Piece } from '#core/api/runs';
import { RETURN } from '#core/flow/graph';

export interface NodeProgress {
  status: Piece['status'];
  /** Of all its visits and items. */
  ended: number;
  total: number;
  /** The piece to show for it: one that is open, or else the latest. */
  piece: Piece;
}

/** How far each node of a flow has come, by its id. A node that has not started is left out. */
export function progressOf(flow: Piece, pieces: Iterable<Piece>): Map<string, NodeProgress> {
  const progress = new Map<string, NodeProgress>();
  for (const step of pieces) {
    if (step.parent !== flow.id || step.node === undefined) continue;
    const before = progress.get(step.node);
    const piece = before?.status === 'running' ? before.piece : step;
    const ended = (before?.ended ?? 0) + (step.status === 'running' ? 0 : 1);
    progress.set(step.node, { status: piece.status, ended, total: (before?.total ?? 0) + 1, piece });
  }
  if (flow.status === 'completed') progress.set(RETURN, { status: 'completed', ended: 1, total: 1, piece: flow });
  return progress;
}
