// The words that both views of a run use.
import type { Result, Run, Usage, WorkDescription } from '#client/index';
import { count, duration, oneLine } from '../terminal/text.js';

export function tokensIn({ inputTokens, outputTokens }: Usage): number {
  return inputTokens + outputTokens;
}

/** How a piece of work was handed over. Empty for the client's own message. */
export function handOff({ kind, delivery, node, item }: WorkDescription): string {
  switch (kind) {
    case 'input':
      return '';
    case 'mail':
      return delivery ? `${delivery} mail` : 'mail';
    case 'ask':
      return 'ask mail';
    case 'step':
      return oneLine(`step ${node ?? ''}${item ? ` #${item}` : ''}`);
    case 'result':
      return 'reads a result';
    default:
      return kind;
  }
}

export function outcome({ error, verdict }: Result): string {
  return oneLine(error ? `${error.code}: ${error.message}` : verdict ? `verdict: ${verdict}` : '');
}

export function summary({ id, status, usage, createdAt, endedAt }: Run): string {
  const took = duration(Date.parse(endedAt ?? createdAt) - Date.parse(createdAt));
  return `Run ${id} ${status} in ${took}: ${count(usage.turns, 'turn')}, ${count(tokensIn(usage), 'token')}.`;
}
