import { expect } from '@jest/globals';
import { call, chunk } from '#models/stand-in';
import { browserTest as test, useConsole } from './support/browser.js';
import { eventually, gate, never } from './support/signals.js';
import { useStack } from './support/use-stack.js';

const stack = useStack();
const open = useConsole(stack);

test('a chat shows hand-offs as they start, survives a reload, is steered, streams and stops', async () => {
  const [researched, listening] = [gate<string>(), gate()];
  const t = await stack.tenant({
    agents: {
      scout: { reply: () => researched },
      boss: {
        targets: ['scout'],
        reply({ turn, last }) {
          if (turn === 0) return call('delegate', { agent: 'scout', prompt: 'Look' });
          return async (response) => {
            await listening;
            response.writeHead(200, { 'content-type': 'text/event-stream' });
            response.write(`data: ${JSON.stringify(chunk({ content: `Noted “${last}”, and` }))}\n\n`);
          };
        },
      },
    },
  });
  const ui = await open(t.key, '/playground?name=boss');
  const { page } = ui;
  await ui.send('Find a venue');
  await ui.sees('Waiting for the model', page.getByRole('link', { name: /scout Delegation/ }));
  await page.reload();
  await ui.sees('scout', page.getByRole('group', { name: 'Hand-offs' }));
  expect(await page.getByText('Find a venue').count()).toBe(1);

  await ui.send('In Oslo');
  await page.getByTitle('Not read yet').waitFor();
  researched.open('Two venues.');
  await page.getByTitle('Not read yet').waitFor({ state: 'detached' });
  listening.open();
  await ui.sees('Noted “In Oslo”, and');
  await ui.press('Stop');
  await (
    await t.seen('boss').nth(2)
  ).aborted;
  await page
    .getByText(/^Cancelled/)
    .nth(1)
    .waitFor();
});

test('a chat that is opened again follows a run whose agent is idle', async () => {
  const advised = gate<string>();
  const t = await stack.tenant({
    agents: {
      boss: {
        tools: ['Mail'],
        reply: ({ turn, inbox }) =>
          turn === 0
            ? call('Mail', { address: 'care', message: 'Advise', delivery: 'queue' })
            : (inbox[0]?.output ?? 'Asked.'),
      },
    },
    teams: { care: { agents: { lead: { reply: () => advised } } } },
  });
  const run = await t.start({ agent: 'boss', input: 'Go' });
  await eventually(
    () => t.client.sessions.get(run.session),
    ({ state }) => state === 'idle',
  );
  const ui = await open(t.key, `/runs/${run.id}`);
  await ui.follow('Open chat');
  await ui.sees('lead Queued mail · care', ui.page.getByRole('group', { name: 'Hand-offs' }));
  advised.open('Lend one.');
  await ui.sees('Lend one.');
  expect(await ui.page.getByText('Asked.').count()).toBe(1);
});

test('a question is answered in the chat, and an approval in the approver’s inbox', async () => {
  const t = await stack.tenant({
    agents: {
      clerk: {
        tools: ['AskUser', 'pay'],
        approve: ['pay'],
        approvers: ['role:finance'],
        reply: ({ turn, results }) =>
          [call('AskUser', { question: 'How much?' }), call('pay', { euros: results[0]?.answer }), 'Paid.'][turn]!,
      },
    },
  });
  const ui = await open(t.key, '/playground?name=clerk');
  await ui.send('Pay the bill');
  await ui.sees('clerk has a question');
  await ui.send('120');
  await ui.sees('Waiting for role:finance');

  const approver = await open(await t.keyFor('fay', ['finance']), '/inbox');
  await approver.sees('"euros": "120"');
  await approver.press('Approve');
  await approver.sees('Nothing waits for you');
  await ui.sees('Paid.');
});

test('a model’s text is Markdown that runs no script, loads no image and links only outward', async () => {
  const text = `**Bold** <img src=x onerror="alert(1)"> ![chart](${stack.model.url}/leak.png) [a](javascript:alert(1)) [b](#key=other)`;
  const t = await stack.tenant({ agents: { poet: { reply: () => text } } });
  const ui = await open(t.key, '/playground?name=poet');
  await ui.send('Go');
  await ui.sees(/^Completed/);
  const answer = ui.page.locator('.markdown');
  await ui.sees('Bold', answer.locator('strong'));
  expect(await answer.innerText()).toBe('Bold <img src=x onerror="alert(1)"> Image: chart a b');
  expect(await answer.locator('img').count()).toBe(0);
  expect(await answer.locator('a').allTextContents()).toEqual(['Image: chart']);
});

test('a flow is found in the list, lights up, is walked by keyboard and is cancelled', async () => {
  const items = Array.from({ length: 120 }, (_, index) => `item ${index + 1}`);
  const t = await stack.tenant({
    agents: {
      planner: { reply: () => call('FlowReport', { output: 'Planned', slots: { items } }) },
      worker: { reply: ({ prompt }) => (prompt === 'item 120' ? never : 'Done') },
    },
    flows: {
      batch: {
        maxFanout: 40,
        nodes: {
          plan: { agent: 'planner', onComplete: { parallel: { slots: 'items', template: 'work' } } },
          work: { agent: 'worker', input: '{{item}}', onComplete: 'sum' },
          sum: { agent: 'worker', input: '$work.all.output' },
        },
      },
    },
  });
  await t.run({ agent: 'worker', input: 'Another run' });
  const run = await t.start({ flow: 'batch', input: 'Go' });
  const ui = await open(t.key, '/runs');
  const { page } = ui;
  await page.getByRole('link', { name: 'worker' }).waitFor();
  await page.getByRole('combobox', { name: 'Status' }).selectOption('running');
  await page.getByRole('link', { name: 'worker' }).waitFor({ state: 'detached' });
  await page.getByRole('link', { name: 'batch' }).click();

  const graph = page.getByRole('figure', { name: 'Graph of batch' });
  await graph.getByRole('button', { name: /Completed plan/ }).waitFor();
  await graph.getByRole('button', { name: /Running work.*119\/120/ }).waitFor();
  expect(await page.getByRole('treeitem').count()).toBeLessThan(50);
  await page.getByRole('tree').press('End');
  await page.getByRole('treeitem', { name: /#120/, selected: true }).waitFor();
  await ui.sees('Waiting for the model', page.getByRole('complementary'));

  await ui.press('Cancel run');
  await ui.press('Stop all its work');
  await graph.getByRole('button', { name: /Cancelled work/ }).waitFor();
  expect((await t.wait(run)).status).toBe('cancelled');
});
