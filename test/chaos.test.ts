import { expect, test } from '@jest/globals';
import { call } from '#models/stand-in';
import { Audit } from './chaos/audit.js';
import { runChaos } from './chaos/chaos.js';
import { FAULTS } from './chaos/saboteur.js';

test('a short chaos run, with every kind of fault, loses nothing, doubles nothing and leaves nothing stuck', async () => {
  const load = { runs: 240, clients: 32, tenants: 2, services: ['all', 'worker'] };
  const { findings, payments } = await runChaos({ ...load, faults: FAULTS.length, leaseMs: 1000, seed: 'suite' });
  expect(findings).toEqual({ lost: [], doubled: [], stuck: [], leftovers: [], errors: [] });
  expect(payments).toBeGreaterThan(100);
}, 300_000);

test('the audit notices what is lost or doubled', () => {
  const audit = new Audit();
  const see = (...messages) => audit.sawRequest('boss', { body: { messages }, received: [], results: [] } as any);
  const user = (content) => ({ role: 'user', content });
  const said = (id) => ({ role: 'assistant', tool_calls: [{ id, function: { name: 'delegate', arguments: '1' } }] });
  see(user('done:1'), user('done:1'));
  see(user('note:1-second'), user('note:1-first'));
  for (const id of ['one', 'one', 'other']) see(said(id));
  for (const [name, idempotencyKey] of ['pay a', 'pay a', 'save b', 'save c'].map((each) => each.split(' '))) {
    audit.sawTool({ ...call(name, { label: 1 }), idempotencyKey } as any);
  }
  audit.expect(['boss done:1', 'pay 1', 'pay 2']);

  expect([...audit.findings.lost]).toEqual(['boss read note:1-second before note:1-first', 'never seen: pay 2']);
  expect([...audit.findings.doubled]).toEqual([
    'boss read done:1 twice',
    'boss called delegate 1, under two ids',
    'pay 1 ran twice',
    'save 1, under two ids',
  ]);
});
