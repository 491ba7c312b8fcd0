import path from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Desk, ROOT } from './support/desk.js';

const desk = new Desk();
let packed: string[];

beforeAll(async () => {
  const [{ filename, files }] = JSON.parse(await desk.shell('npm pack --json --ignore-scripts "$ROOT"', { ROOT }));
  packed = files.map((file) => file.path);
  await desk.shell(`npm install --prefix . --prefer-offline --no-audit --no-fund ./${filename}`);
}, 240_000);
afterAll(() => desk.clear());

test('the tarball has the console, and no tests or data', () => {
  expect(packed).toContain('dist/apps/console/index.html');
  expect(packed.filter((file) => /^dist\/.*\.test\.|\.baton\/|^test\/|\.env$/.test(file))).toEqual([]);
});

test('installed in an empty folder, it runs the example and starts a workspace', async () => {
  expect(await desk.shell('npx baton demo --exit')).toContain('3 letters have passed review');
  expect(await desk.shell('npx baton init && npx baton check')).toContain('0 errors, 0 warnings');
});

test('a TypeScript program gets the types of the client and of tool modules', async () => {
  desk.write({
    'program.mts': `
      import { BatonClient, type Run } from 'baton-agents/client';
      import type { ToolModule } from 'baton-agents/tools';
      const baton = new BatonClient({ url: '', key: '' });
      for await (const event of baton.runs.events('id')) {
        if (event.type === 'run.ended') event.data satisfies Run;
        // @ts-expect-error only some events have text
        event.data.text;
      }
      export default [{ name: 'n', description: 'd', parameters: {}, run: (_, { user }) => user.length }] satisfies ToolModule;`,
  });
  const tsc = path.join(ROOT, 'node_modules/typescript/bin/tsc');
  expect(await desk.shell('node "$tsc" --strict --noEmit --module nodenext program.mts', { tsc })).toBe('');
});

test('a bundle for browsers needs only the client and its parser of events', async () => {
  desk.write({
    'page.js': `export * from 'baton-agents/client';`,
    'bundle.mjs': `
      const { build } = await import(process.env.vite);
      const lib = { entry: 'page.js', formats: ['es'], fileName: 'page' };
      const [{ output }] = await build({ logLevel: 'silent', build: { lib, write: false } });
      console.log(output[0].moduleIds.join('\\n'));`,
  });
  const modules = await desk.shell('node bundle.mjs', {
    vite: path.join(ROOT, 'node_modules/vite/dist/node/index.js'),
  });
  const packages = new Set(modules.match(/(?<=node_modules\/)[^/]+|browser-external/g));
  expect(packages).toEqual(new Set(['baton-agents', 'eventsource-parser']));
});
