import { beforeEach, describe, expect, test } from '@jest/globals';
import { ADMIN, MemoryCatalog } from '../../../../test/support/memory-catalog.js';
import { search } from '../views.js';
import { putDraft } from './drafts.js';
import { setTargets, targetRows } from './targets.js';

const agent = (name: string) => ({ kind: 'agent', name }) as const;
let catalog: MemoryCatalog;

beforeEach(() => {
  catalog = new MemoryCatalog();
  for (const name of ['boss', 'review', 'Writer']) catalog.put(agent(name), { description: name });
  catalog.put({ kind: 'flow', name: 'review' }, { entry: 'a', nodes: { a: { agent: 'writer' } } });
});

describe('targets', () => {
  const set = (enabled: boolean, names?: string[]) => {
    catalog.commit(setTargets(catalog.state, 'boss', enabled, names));
    return catalog.draft('agent:boss').targets;
  };

  test('"all" leaves out the agent itself, and says which of two namesakes is which', () => {
    expect(set(true)).toEqual(['agent:review', 'Writer', 'flow:review']);
    expect(targetRows(catalog.state, 'boss').map(({ enabled }) => enabled)).toEqual([true, true, true]);
    expect(set(false, ['flow:REVIEW'])).toEqual(['agent:review', 'Writer']);
    expect(set(false)).toEqual([]);
  });

  test('an unknown or ambiguous name changes nothing', () => {
    expect(() => set(true, ['writer', 'nobody'])).toThrow(/no agent or flow "nobody"/);
    expect(() => set(true, ['review'])).toThrow(/both an agent and a flow/);
  });

  test('a deleted target blocks no other edit, and can be switched off', () => {
    set(true, ['writer', 'WRITER']);
    catalog.delete(agent('writer'));
    const { warnings } = putDraft(catalog.state, ADMIN, agent('boss'), { description: 'new', targets: ['Writer'] });
    expect(warnings).toEqual([expect.stringContaining('"Writer"')]);
    expect(set(false, ['writer'])).toEqual([]);
  });
});

test('a draft that could not be exported is refused', () => {
  const draft = { description: 'd', system: 'é'.repeat(2 ** 19 + 1) };
  expect(() => catalog.put(agent('big'), draft)).toThrow(/system.md: would be over the limit/);
  expect(() => catalog.put(agent('../up'), { description: 'd' })).toThrow(/a name may not/);
});

test.each([
  ['STRASSE', 'Straße'],
  ['e\u0301', 'Café'],
  ['ΟΣ', 'οσα'],
  ['.*', 'a.*b'],
])('a search for %s finds %s', (q, description) => {
  const rows = [description, 'other'].map((description) => ({ name: 'n', description }));
  expect(search(rows, q)).toEqual([rows[0]]);
});
