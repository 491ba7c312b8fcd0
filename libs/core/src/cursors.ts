import { BatonError } from './errors.js';

export function badCursor(): BatonError {
  return new BatonError('invalid_request', 'cursor: must be the `next` of an earlier page.');
}

/** For a list whose cursor counts from its start. */
export function offsetOf(cursor = '0'): number {
  if (!/^\d{1,12}$/.test(cursor)) throw badCursor();
  return Number(cursor);
}
