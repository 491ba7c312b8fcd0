import { readFileSync } from 'node:fs';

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
