import { createHash } from 'node:crypto';
import { lstat, mkdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { BatonError } from '#core/errors';

/** A socket's path may have 103 bytes on macOS, and a few more on Linux. */
export const LONGEST_SOCKET_PATH = 100;
const LONGEST_TEMP_PATH = 50;

/** A folder that only this user can enter, with a path short enough for sockets. */
export async function privateFolder(): Promise<string> {
  const uid = process.getuid?.();
  const folder = path.join(Buffer.byteLength(tmpdir()) > LONGEST_TEMP_PATH ? '/tmp' : tmpdir(), `baton-${uid}`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const found = await lstat(folder);
  if (uid !== undefined && (!found.isDirectory() || found.uid !== uid || (found.mode & 0o077) !== 0)) {
    throw new BatonError('unsafe_folder', `Others can use ${folder}. Remove it, or set TMPDIR to a folder of yours.`);
  }
  return folder;
}

/** Stands for a path in a file name. */
export function shortHash(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}
