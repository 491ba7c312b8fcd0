import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { Desk, ROOT } from './support/desk.js';
import { codeBlocksOf, filesOfPage } from './support/manual.js';
import { useStack } from './support/use-stack.js';

const stack = useStack({ env: { BATON_MODEL: 'tenant-1/default' } });
const desk = new Desk();
afterAll(() => desk.clear());

test('the examples of endpoints.md print what it says they do', async () => {
  const t = await stack.tenant();
  t.model('default', ({ turn }) => (turn === 0 ? 'Lisbon.' : 'The Tagus.'));
  const variables = { BATON_URL: stack.url, BATON_KEY: t.key };
  desk.write(filesOfPage('endpoints.md'));
  symlinkSync(join(ROOT, 'node_modules'), desk.path('..', 'node_modules'));
  expect(await desk.baton(['apply', '--publish'], variables)).toMatchObject({ status: 0 });

  const printed = ['chat.mjs', 'mcp.mjs'].map((file) => desk.shell(`"${process.execPath}" ${file}`, variables));
  const shown = codeBlocksOf('endpoints.md').filter(({ language }) => language === 'text');
  expect(await Promise.all(printed)).toEqual(shown.map(({ code }) => code));
});
