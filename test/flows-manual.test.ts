import { expect, test } from '@jest/globals';
import { FlowFile, FlowNode, FlowParam } from '#catalog/fields/flow';
import { fieldsOf } from '#catalog/validation/field';
import { report } from './support/flows.js';
import { expectShownOutput, page } from './support/manual.js';
import { useStack } from './support/use-stack.js';

const stack = useStack({ env: { BATON_MODEL: 'tenant-1/default' } });

test('the example of flows.md fans out, goes round its loop, and prints what the page says', async () => {
  const t = await stack.tenant();
  t.model('default', ({ system, prompt }) => {
    if (system)
      return report(
        prompt === 'Draft.' ? { output: 'Compare.', verdict: 'revise' } : { output: prompt, verdict: 'pass' },
      );
    if (prompt.startsWith('Name 2 topics')) return report({ slots: { topics: ['installing', 'running'] } });
    if (prompt.startsWith('Give')) return `On ${/about (\w+)/.exec(prompt)![1]}.`;
    expect(prompt).toContain('On installing.\n\nOn running.');
    return prompt.endsWith('Compare.') ? 'A heat pump costs more than a boiler to install, and less to run.' : 'Draft.';
  });
  await expectShownOutput('flows.md', stack.url, t.key);
  expect(t.seen('default').count).toBe(7);
});

test('flows.md names every field', () => {
  const keys = [FlowFile, FlowNode, FlowParam].flatMap((fields) => [...fieldsOf(fields).keys()]);
  expect(keys.filter((key) => key !== 'name' && !page('flows.md').includes(`\`${key}\``))).toEqual([]);
});
