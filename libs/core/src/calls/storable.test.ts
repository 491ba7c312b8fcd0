import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { toolCall } from '../../../../test/fixtures/transcripts.js';
import { callsOf, type Entry } from '../transcript.js';
import { storable } from './storable.js';

test('no id stands twice in a transcript, and nothing else about a call changes', () => {
  const id = fc.constantFrom('a', 'b', 'call_0', 'call_1_0_0', 'call_1_1_0', 'call_2_0_0');
  const property = fc.property(fc.array(fc.array(id, { minLength: 1 })), (turns) => {
    const entries: Entry[] = [];
    for (const ids of turns) {
      const used = entries.flatMap(callsOf).map((call) => call.id);
      const made = ids.map((each) => ({ ...toolCall(each, 'bad name', '{broken'), extra_content: 'signed' }));
      const assistant = storable({ role: 'assistant', content: null, tool_calls: made }, entries, entries.length);
      expect(assistant.tool_calls).toEqual(made.map((call) => ({ ...call, id: expect.any(String) })));
      expect(assistant.tool_calls?.[0]?.id === ids[0]).toBe(!used.includes(ids[0]!));
      entries.push({ assistant });
    }
    expect(new Set(entries.flatMap(callsOf).map((call) => call.id)).size).toBe(turns.flat().length);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('an empty list of calls is no list', () => {
  expect(storable({ role: 'assistant', content: 'Hi', tool_calls: [] }, [], 0).tool_calls).toBeUndefined();
});
