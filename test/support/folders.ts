import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll } from '@jest/globals';

/** By path. Text and bytes are written as they are, null deletes, and anything else becomes JSON. */
export type Files = Record<string, unknown>;

const root = fs.mkdtempSync(path.join(os.tmpdir(), 'baton-folders-'));
afterAll(() => fs.rmSync(root, { recursive: true, force: true }));

/** A new folder, which is removed after the test file. */
export function folderWith(files: Files = {}): string {
  return changeFiles(fs.mkdtempSync(path.join(root, 'f')), files);
}

export function changeFiles(folder: string, files: Files): string {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    if (content === null) fs.rmSync(file, { recursive: true, force: true });
    else {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(
        file,
        typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
      );
    }
  }
  return folder;
}

/** The text of every file but those in .baton. */
export function filesIn(folder: string): Record<string, string> {
  const names = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  return Object.fromEntries(
    names
      .filter((name) => !name.startsWith('.baton') && fs.statSync(path.join(folder, name)).isFile())
      .map((name) => [name, fs.readFileSync(path.join(folder, name), 'utf8')]),
  );
}
