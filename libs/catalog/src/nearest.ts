import { closest, distance } from 'fastest-levenshtein';
import { LIMITS } from '#core/limits';

/** The known name that is most like this one, however unlike that is. */
export function nearest(name: string, known: readonly string[]): string | undefined {
  const byLowerCase = new Map(known.map((candidate) => [candidate.toLowerCase(), candidate]));
  return byLowerCase.get(closest(name.slice(0, LIMITS.nameLength).toLowerCase(), [...byLowerCase.keys()]));
}

export function looksLike(name: string, known: string): boolean {
  return distance(name.toLowerCase(), known.toLowerCase()) <= Math.max(2, known.length / 3);
}

/** A sentence to append to a message, if the name looks like a slip for a known one. */
export function didYouMean(name: string, known: readonly string[]): string {
  const candidate = nearest(name, known);
  return candidate !== undefined && looksLike(name, candidate) ? ` Did you mean "${candidate}"?` : '';
}
