import { readFileSync } from 'node:fs';

export const page = (name: string) => readFileSync(new URL(`../../docs/${name}`, import.meta.url), 'utf8');

/** The files that a page shows: each is a code block under a line with its path. */
export function filesOfPage(name: string): Record<string, string> {
  const blocks = [...page(name).matchAll(/^`(\S+)`\n\n```\w+\n([^]*?)^```/gm)];
  return Object.fromEntries(blocks.map(([, path, text]) => [path, text]));
}
