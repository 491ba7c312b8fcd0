import { readFileSync, statSync } from 'node:fs';
import { messageOf } from '#core/errors';
import { LIMITS } from '#core/limits';
import type { Place } from './validation/place.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Gives the text without its byte-order mark, or reports why it cannot. */
export function readText(path: string, place: Place): string | undefined {
  let bytes: Buffer;
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return void place.error('is not a file.');
    if (stats.size > LIMITS.fileBytes) return void place.error(`has ${stats.size} bytes, over the limit of 1 MiB.`);
    bytes = readFileSync(path);
  } catch (error) {
    return void place.error(`cannot be read: ${messageOf(error)}`);
  }
  try {
    const text = utf8.decode(bytes);
    if (!text.includes('\0')) return text;
  } catch {
    // Reported below.
  }
  return void place.error('is not UTF-8 text. Save it as UTF-8.');
}
