import { expect, test } from '@jest/globals';
import { ScriptedRequest } from '#models/stand-in/scripted-request';
import { playExample } from './script.js';

const said = (role: string, content: unknown) => ({ role, content: JSON.stringify(content) });
const order = '- Inn: €1,000, needed in 2 days';
const decided = [
  { role: 'system', content: 'You are care-lead.' },
  said('user', { type: 'mail', id: 'm', message: `SH-1 is 9 days late.\n${order}\nWe can lend 0 for now.` }),
  said('tool', { output: 'A credit of 5%.' }),
  said('user', { type: 'result', id: 's', output: order }),
  said('assistant', null),
  said('tool', { status: 'queued' }),
];
const billed = said('user', { type: 'result', id: 'b', output: 'I have prepared 1 credit note.' });

test.each([
  ['later', decided],
  ['in the same turn', [...decided, billed]],
  ['just as it answers', [...decided, said('assistant', 'The remedies.'), billed]],
])("the lead's last answer holds the remedies when billing reports %s", (_when, messages) => {
  const request = new ScriptedRequest({ model: 'stand-in', messages } as any, undefined, undefined);
  expect(playExample(request)).toBe('SH-1 is 9 days late.\n- Inn: a credit of €50');
});
