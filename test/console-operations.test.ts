import { expect } from '@jest/globals';
import { call } from '#models/stand-in';
import { browserTest as test, useConsole } from './support/browser.js';
import { never } from './support/signals.js';
import { OPERATOR_KEY } from './support/stack.js';
import { callThenTell } from './support/tenant.js';
import { useStack } from './support/use-stack.js';

const stack = useStack();
const open = useConsole(stack);

test('a team’s queued mail is withdrawn, and its memory is edited', async () => {
  const t = await stack.tenant({
    agents: {
      boss: {
        tools: ['Mail'],
        reply: callThenTell(call('Mail', { address: 'care', message: 'Later', delivery: 'queue' })),
      },
    },
    teams: { care: { agents: { lead: { reply: () => never }, aide: {} } } },
  });
  await t.start({ to: 'care', input: 'Now' });
  await t.seen('lead').nth(1);
  const sent = await t.start({ agent: 'boss', input: 'Go' });
  const ui = await open(t.key, '/teams/care');
  const { page } = ui;
  await page.getByRole('button', { name: /Lead · Running 1 unread/ }).waitFor();
  await page.getByRole('button', { name: /aide Not started/ }).waitFor();
  await ui.press('Withdraw');
  await ui.press('Withdraw');
  await ui.sees('No unread mail');
  await ui.choose('All mail');
  await ui.sees('Withdrawn', page.getByRole('row', { name: /Later/ }));
  expect((await t.wait(sent)).output).toContain('"status":"cancelled"');

  await ui.follow('Memory');
  await ui.press('New entry');
  await page.getByRole('textbox', { name: 'Key' }).fill('客户/tone');
  await page.getByRole('textbox', { name: 'Value' }).fill('Formal');
  await ui.press('Save');
  await page.getByRole('row', { name: /客户\/tone Formal/ }).waitFor();
  expect(await t.client.memory.list('care').all()).toEqual([{ key: '客户/tone', value: 'Formal' }]);
});

test('an admin sees usage and makes a key that signs in', async () => {
  const t = await stack.tenant({ agents: { clerk: {} } });
  await t.run({ agent: 'clerk', input: 'Go' });
  const ui = await open(t.key, '/operations');
  await ui.page.getByRole('row', { name: /^clerk 1 / }).waitFor();
  await ui.follow('Keys');
  await ui.press('New key');
  await ui.page.getByRole('textbox', { name: 'User' }).fill('grace');
  await ui.press('Create key');
  const grace = await open(await ui.page.getByRole('textbox', { name: 'Key', exact: true }).inputValue());
  await grace.sees('grace');
  await ui.press('Done');
  await ui.press('Delete the key of grace');
  await ui.press('Delete');
  await grace.sees('You are signed out');
});

test('the operator sees the queues, and opens their dashboard', async () => {
  const operator = await open(OPERATOR_KEY, '/operations');
  await operator.sees('Keeping up', operator.page.getByRole('row', { name: /^mail-ask/ }));
  const [dashboard] = await Promise.all([
    operator.page.context().waitForEvent('page'),
    operator.press('Queue dashboard'),
  ]);
  await operator.sees('mail-ask', dashboard);
});
