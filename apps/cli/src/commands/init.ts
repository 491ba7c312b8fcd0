import { existsSync } from 'node:fs';
import { cp, readdir } from 'node:fs/promises';
import path from 'node:path';
import { BatonError } from '#core/errors';
import { PACKAGE_ROOT } from '../package-root.js';
import { BATON } from '../terminal/command-name.js';
import { print } from '../terminal/say.js';

const STARTER = path.join(PACKAGE_ROOT, 'examples/starter');

/** Copies the starter workspace. It writes nothing if any of its files is there already. */
export async function init(directory: string): Promise<void> {
  const entries = await readdir(STARTER, { recursive: true });
  const files = entries.filter((entry) => path.extname(entry) && !entry.startsWith('.')).sort();
  const taken = files.filter((file) => existsSync(path.join(directory, file)));
  if (taken.length > 0) {
    const message = `"${directory}" already has ${taken.join(', ')}. Nothing was written: choose another folder.`;
    throw new BatonError('already_exists', message);
  }
  for (const file of files) await cp(path.join(STARTER, file), path.join(directory, file));

  const go = path.resolve(directory) === process.cwd() ? '' : `  cd ${quoted(directory)}\n`;
  print(`Wrote a workspace:
${files.map((file) => `  ${path.join(directory, file)}`).join('\n')}

Start it, with a model of any OpenAI-compatible server:
${go}  export BATON_MODEL=... OPENAI_API_KEY=...    # and OPENAI_BASE_URL, unless it is OpenAI's
  ${BATON} dev

Then, in another terminal:
  ${BATON} run assistant "Write a two-line welcome for new customers."`);
}

function quoted(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
