import { expect } from '@jest/globals';
import { call } from '#models/stand-in';
import { browserTest as test, useConsole } from './support/browser.js';
import { eventually } from './support/signals.js';
import { useStack } from './support/use-stack.js';

const stack = useStack();
const open = useConsole(stack);

test('a target is enabled, run in Debug, published, run in Release, and seen in the tree', async () => {
  const t = await stack.tenant({
    agents: {
      boss: {
        reply: ({ tools, results: [result] }) => {
          if (result) return `Heard: ${result.output}`;
          return tools.includes('delegate') ? call('delegate', { agent: '翻译', prompt: 'page one' }) : 'I work alone.';
        },
      },
      翻译: {},
    },
  });
  const ui = await open(t.key);
  const { page } = ui;
  await ui.follow('boss');
  expect(page.url()).not.toContain(t.key);
  await ui.follow('Agent Team');
  await page.getByRole('switch', { name: 'Enable 翻译' }).click();
  await ui.sees('Changed');

  await ui.follow('Try in Debug');
  await ui.send('Translate');
  await ui.sees('Heard: 翻译 did page one');
  await ui.choose('Release');
  await ui.send('Translate');
  await ui.sees('I work alone.');

  await ui.follow('boss');
  await ui.press('Publish');
  await ui.sees('"翻译"', page.getByRole('dialog'));
  await ui.press('Publish');
  await ui.sees('boss is published');

  await ui.follow('Try in Debug');
  await ui.choose('Release');
  await ui.send('Translate');
  await ui.sees('Heard: 翻译 did page one');
  await ui.follow('View run');
  await page.getByRole('treeitem', { level: 2, name: /翻译 Delegation/ }).click();
  await page.getByText('Release', { exact: true }).waitFor();
  await ui.sees('page one', page.getByRole('region', { name: 'Prompt' }));
  await ui.sees('翻译 did page one', page.getByRole('region', { name: 'Result' }));
});

test('the Agent Team tab acts on the rows shown, and takes back a change that fails', async () => {
  const t = await stack.tenant({
    agents: { boss: {}, writer: { description: 'Drafts LETTERS.' }, auditor: {} },
    flows: { letters: { nodes: { draft: { agent: 'writer' } } } },
  });
  await t.define({ agents: { intern: {} } }, { publish: false });
  const saved = async () => (await t.client.agents.get('boss')).targets ?? [];
  const ui = await open(t.key, '/agents/boss/team');
  const { page } = ui;
  await ui.sees('Unpublished', page.getByRole('row', { name: /intern/ }));
  await ui.sees('Workflow', page.getByRole('row', { name: /^letters/ }));
  expect(await page.getByRole('columnheader').allTextContents()).toEqual(['Name', 'Type', 'Description', 'Enabled']);

  await page.getByRole('searchbox').fill('letters');
  await ui.press('Enable All');
  expect((await eventually(saved, ({ length }) => length > 0)).sort()).toEqual(['letters', 'writer']);
  await page.getByRole('searchbox').fill('');

  await page.route('**/targets', (route) => route.abort(), { times: 1 });
  await page.getByRole('switch', { name: 'Enable auditor' }).press('Space');
  await ui.sees('auditor could not be enabled');
  await page.getByRole('switch', { name: 'Enable auditor', checked: false }).waitFor();

  await ui.press('Disable All');
  await eventually(saved, ({ length }) => length === 0);
});

test('an agent is created and edited beside someone else, and a release is rolled back', async () => {
  const t = await stack.tenant({ agents: { first: {} } });
  const ui = await open(t.key);
  const { page } = ui;
  await ui.press('New agent');
  await page.getByRole('textbox', { name: 'Name' }).fill('FIRST');
  await page.getByRole('textbox', { name: 'Description' }).fill('Checks invoices.');
  await ui.press('Create draft');
  await page.getByRole('dialog').getByRole('alert').waitFor();
  await page.getByRole('textbox', { name: 'Name' }).fill('发票 100%');
  await ui.press('Create draft');

  await page.getByLabel('System prompt').fill('Be exact.');
  await t.client.agents.put('发票 100%', { description: 'Theirs.' });
  await ui.press('Save draft');
  await ui.sees('The draft is saved');
  expect(await t.client.agents.get('发票 100%')).toMatchObject({ description: 'Theirs.', system: 'Be exact.' });

  await ui.press('Publish');
  await ui.press('Publish');
  await ui.sees('published in release 2');
  await ui.follow('Releases');
  await ui.press('Roll back');
  await ui.press('Roll back');
  await ui.sees('Release 1 is now current');
  expect((await t.client.agents.get('发票 100%')).published).toBe(false);
});

test('a key without roles gets only what it may use, and a wrong key gets the sign-in page', async () => {
  const t = await stack.tenant({ agents: { helpdesk: {}, payroll: { use: ['role:hr'] } } });
  const ui = await open('not-a-key');
  const { page } = ui;
  await page.getByLabel('Key').fill(await t.keyFor('bob'));
  await ui.press('Sign in');
  await ui.follow('helpdesk');
  await ui.send('Hello');
  await ui.sees('helpdesk did Hello');
  expect(await page.getByRole('navigation', { name: 'Main' }).innerText()).not.toMatch(/Operations|Releases|Skills/);
  expect(await page.getByRole('main').innerText()).not.toMatch(/payroll|Debug/);
  await page.goto(`${stack.url}/#/operations`);
  await ui.sees('needs the admin role');
});

test('the files need no key and carry the policy, and nothing beside them is served', async () => {
  const response = await fetch(`${stack.url}/`);
  expect(response.headers.get('content-security-policy')).toContain("default-src 'none'; script-src 'self';");
  expect(response.headers.get('cache-control')).toContain('max-age=0');
  const [script] = /assets\/[^"]+\.js/.exec(await response.text())!;
  expect((await fetch(`${stack.url}/${script}`)).headers.get('cache-control')).toContain('immutable');
  for (const route of ['/assets/missing.js', '/assets/', '/assets/..%2f..%2fcli/src/main.js']) {
    expect([403, 404]).toContain((await fetch(stack.url + route)).status);
  }
});
