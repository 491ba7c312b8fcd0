import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, realpath, writeFile } from 'node:fs/promises';
import path from 'node:path';

/** Makes BATON_DATA, or a folder inside it, if need be, and gives its real path. */
export async function openDataFolder(variables: NodeJS.ProcessEnv, inside = ''): Promise<string> {
  const folder = path.resolve(variables.BATON_DATA?.trim() || '.baton', inside);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // The key and the transcripts must not be committed by accident. The folder may hold other files too.
  const ignoreFile = path.join(folder, '.gitignore');
  if (!existsSync(ignoreFile)) await writeFile(ignoreFile, '/.gitignore\n/key\n/redis/\n');
  return realpath(folder);
}

/** The same key at every start, so that a browser stays signed in. */
export async function keptKey(folder: string): Promise<string> {
  const file = path.join(folder, 'key');
  const kept = existsSync(file) && (await readFile(file, 'utf8')).trim();
  if (kept) return kept;
  const made = randomBytes(24).toString('hex');
  await writeFile(file, `${made}\n`, { mode: 0o600 });
  return made;
}
