import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect } from '@jest/globals';
import { folderWith } from './folders.js';
import { BIN } from './stack.js';

export const page = (name: string) => readFileSync(new URL(`../../docs/${name}`, import.meta.url), 'utf8');

/** `file` is the path that stands alone on the line above the block, if one does. */
export function codeBlocksOf(name: string): { file?: string; language: string; code: string }[] {
  const blocks = page(name).matchAll(/(?:^`(\S+)`\n\n)?^```(\w+)\n([^]*?)^```/gm);
  return [...blocks].map(([, file, language, code]) => ({ file, language, code }));
}

/** The files that a page shows. */
export function filesOfPage(name: string): Record<string, string> {
  return Object.fromEntries(codeBlocksOf(name).flatMap(({ file, code }) => (file ? [[file, code]] : [])));
}

/** Runs a script in which `baton` is the built command. Gives stdout and stderr as one text. */
export function shell(
  script: string,
  cwd: string,
  url: string,
  key: string,
): Promise<{ status: unknown; said: string }> {
  const env = { PATH: process.env.PATH, NODE: process.execPath, BIN, BATON_URL: url, BATON_KEY: key };
  const whole = `exec 2>&1\nbaton() { "$NODE" "$BIN" "$@"; }\n${script}`;
  return new Promise((resolve) =>
    execFile('sh', ['-c', whole], { cwd, env }, (error, said) => resolve({ status: error?.code ?? 0, said })),
  );
}

/** Runs a page's `$` commands in one shell, after the `sh` blocks of `helpersFrom`. In their output, … is any text. */
export async function expectShownOutput(name: string, url: string, key: string, helpersFrom = name) {
  const helpers = [...page(helpersFrom).matchAll(/^```sh\n([^]*?)^```/gm)].map(([, script]) => script);
  const commands = [...page(name).matchAll(/^\$ (.*)\n([^]*?)(?=^\$ |^```)/gm)];
  expect(commands.length).toBeGreaterThan(1);
  const script = helpers.join('') + commands.map(([, command]) => `${command}\nprintf '\\f'\n`).join('');
  const outputs = (await shell(script, folderWith(filesOfPage(name)), url, key)).said.split('\f');
  for (const [index, [, command, output]] of commands.entries()) {
    const shown = output!.replace(/[.*+?^${}()|[\]\\]/g, '\\$&').replaceAll('…', '.*');
    expect([command, outputs[index]]).toEqual([command, expect.stringMatching(new RegExp(`^${shown}$`))]);
  }
}
