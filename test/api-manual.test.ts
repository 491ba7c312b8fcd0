import { test } from '@jest/globals';
import { call } from '#models/stand-in';
import { expectShownOutput } from './support/manual.js';
import { OPERATOR_KEY } from './support/stack.js';
import { useStack } from './support/use-stack.js';

const stack = useStack({ env: { BATON_MODEL: 'tenant-1/clerk' } });

test('api.md shows what its commands print', async () => {
  const t = await stack.tenant();
  t.model('clerk', ({ prompt, results: [reply] }) => {
    if (prompt === 'Hello') return 'Hello. What would you like?';
    return reply ? `One bicycle, in ${reply.answer}.` : call('AskUser', { question: 'Which colour?' });
  });
  await expectShownOutput('api.md', stack.url, t.key);
});

test('access.md shows what its commands print', () =>
  expectShownOutput('access.md', stack.url, OPERATOR_KEY, 'api.md'));
