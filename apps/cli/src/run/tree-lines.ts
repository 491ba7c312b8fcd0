import type { Piece } from '#client/index';
import { count, duration, oneLine, paint } from '../terminal/text.js';
import { handOff, outcome, tokensIn } from './describe.js';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const DEEPEST_INDENT = 36;

export interface Row {
  piece: Piece;
  /** The lines that join it to its parent. */
  branch: string;
}

/** Parents before their children, and siblings in the order in which they started. */
export function layOut(pieces: ReadonlyMap<string, Piece>): Row[] {
  const children = new Map<string | null, Piece[]>();
  for (const piece of pieces.values()) {
    const parent = piece.parent !== null && pieces.has(piece.parent) ? piece.parent : null;
    if (!children.get(parent)?.push(piece)) children.set(parent, [piece]);
  }
  const rows: Row[] = [];
  const todo = (children.get(null) ?? []).map((piece) => ({ piece, branch: '', below: '' })).reverse();
  for (let next = todo.pop(); next; next = todo.pop()) {
    rows.push(next);
    const indent = next.below.slice(0, DEEPEST_INDENT);
    for (const [fromEnd, piece] of (children.get(next.piece.id) ?? []).reverse().entries()) {
      todo.push({ piece, branch: indent + (fromEnd ? '├─ ' : '└─ '), below: indent + (fromEnd ? '│  ' : '   ') });
    }
  }
  return rows;
}

/** At most `most` rows, in their order: what still runs comes first, then what is nearest the bottom. */
export function fit(rows: Row[], most: number): Row[] {
  if (rows.length <= most) return rows;
  const running = rows.filter(({ piece }) => piece.status === 'running');
  const ended = rows.filter(({ piece }) => piece.status !== 'running');
  const kept = new Set([...running, ...ended.reverse()].slice(0, most));
  return rows.filter((row) => kept.has(row));
}

/** `activity` is what the piece's session is doing, if it still runs. */
export function lineOf({ piece, branch }: Row, now: number, activity = ''): string {
  const { status, target, usage, result, startedAt, endedAt } = piece;
  const tokens = tokensIn(usage);
  const took = duration((endedAt ? Date.parse(endedAt) : now) - Date.parse(startedAt));
  const facts = [handOff(piece), tokens && count(tokens, 'token'), took].filter(Boolean).join(' · ');
  const ending = status === 'completed' || result?.error ? result && outcome(result) : status;
  const remark = status === 'running' ? oneLine(activity) : ending;
  const name = `${paint('dim', branch)}${markOf(status, now)} ${paint('bold', oneLine(target))}`;
  return [name, paint('dim', facts), remark].filter(Boolean).join('  ');
}

function markOf(status: Piece['status'], now: number): string {
  if (status === 'running') return paint('cyan', SPINNER.charAt(Math.floor(now / 100) % SPINNER.length));
  if (status === 'completed') return paint('green', '✓');
  return paint(status === 'cancelled' ? 'yellow' : 'red', '✗');
}
