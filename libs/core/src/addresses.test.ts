import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { addressOf, memberAddress, memberSession, resolveAddress, type Standpoint } from './addresses.js';
import { Catalog } from './catalog.js';
import { foldName } from './names.js';

const run = { tenant: 't', user: 'ada', roles: [], target: 'Desk', agent: 'Desk', mode: 'release' as const };

function standpoint(teams: Record<string, string[]>, more: Partial<Standpoint> = {}): Standpoint {
  const definitions = Object.entries(teams).map(([name, [lead = '', ...members]]) => {
    const agents = Object.fromEntries([lead, ...members].map((member) => [member, { description: 'd' }]));
    return { kind: 'team' as const, name, document: { lead, members, agents } };
  });
  return { catalog: new Catalog(definitions), run: { ...run, conversation: true }, runSession: 's1', ...more };
}

function reached(address: string, from: Standpoint) {
  const recipient = resolveAddress(address, from);
  return recipient && ('member' in recipient ? memberAddress(recipient.member) : recipient.sessionId);
}

test.each([
  ['Sales', undefined, 'Sales/Lead'],
  ['legal', undefined, 'Legal/Counsel'],
  ['legal', 'Sales', 'Sales/Legal'],
  ['lead', undefined, undefined],
  ['counsel', 'Sales', undefined],
  ['LEGAL/counsel', 'Sales', 'Legal/Counsel'],
  ['desk', 'Sales', 's1'],
  ['@s2', undefined, 's2'],
])('%s, written in the team %s, reaches %s', (address, team, expected) => {
  expect(reached(address, standpoint({ Sales: ['Lead', 'Legal'], Legal: ['Counsel'] }, { team }))).toBe(expected);
});

test("the run's first agent has an address only if it is a conversation", () => {
  expect(reached('Desk', standpoint({}, { run }))).toBeUndefined();
});

test("a member's `from` reaches it from anywhere, in any letter case and normal form", () => {
  const name = fc.string({ unit: fc.constantFrom('a', 'B', 'é', 'ß', '队', ' x', '.'), minLength: 1, maxLength: 3 });
  const names = fc.uniqueArray(name, { minLength: 1, maxLength: 4, selector: foldName });
  const property = fc.property(names, names, fc.nat(), (teams, members, pick) => {
    const from = standpoint(Object.fromEntries(teams.map((team) => [team, members])), {
      team: teams[pick % teams.length],
    });
    for (const team of from.catalog.list('team')) {
      for (const agent of from.catalog.members(team)) {
        const address = addressOf('s', memberSession({ team, agent }, run));
        expect(reached(address.toUpperCase().normalize('NFD'), from)).toBe(address);
      }
    }
  });
  fc.assert(property, { seed: 3 });
});
