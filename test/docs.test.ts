import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from '@jest/globals';
import { ROOT } from './support/desk.js';
import { filesOfPage } from './support/manual.js';

const read = (file: string) => readFileSync(path.join(ROOT, file), 'utf8');

test("the README's agent is the one that `baton init` writes", () => {
  const file = 'agents/assistant/agent.json';
  expect(filesOfPage('../README.md')).toEqual({ [file]: read(`examples/starter/${file}`) });
});

test('every link between the pages leads somewhere', () => {
  const pages = ['README.md', ...readdirSync(path.join(ROOT, 'docs')).map((name) => `docs/${name}`)];
  const anchorsOf = (page: string) =>
    [...read(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title!
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  for (const page of pages.filter((name) => name.endsWith('.md'))) {
    for (const [link, file, anchor] of read(page).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)) {
      const target = file ? path.join(path.dirname(page), file) : page;
      const isThere = existsSync(path.join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
      expect({ page, link, isThere }).toEqual({ page, link, isThere: true });
    }
  }
});

(process.platform === 'linux' ? test : test.skip)('the benchmark runs, and checks its answers', async () => {
  const args = ['--import', './test/support/typescript-hooks.mjs', 'bench/src/main.ts', '--scale', '0.01'];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: ROOT });
  expect(stdout).toMatch(/Baton, one process \| yes \| \d[^]*openai alone \| no \| \d/);
});
