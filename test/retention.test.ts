import { expect, test } from '@jest/globals';
import { FORMAT_KEY } from '#store/keys';
import { ASK_SECONDS } from './chaos/cast.js';
import { Load } from './chaos/load.js';
import { SCENARIOS } from './chaos/scenarios.js';
import { leftovers } from './support/leftovers.js';
import { eventually } from './support/signals.js';
import { useOwnStacks } from './support/use-stack.js';

const ownStack = useOwnStacks();
const RETENTION_HOURS = 4 / 3600;

test('once every kind of run has ended and expired, the store is as it was, and a deleted tenant leaves nothing', async () => {
  const settings = {
    askSeconds: ASK_SECONDS,
    runRetentionHours: RETENTION_HOURS,
    sessionRetentionHours: RETENTION_HOURS,
  };
  const stack = await ownStack({ settings });
  const keys = async () => (await stack.servers.keys('baton:*')).filter((key) => !key.includes(':usage:'));
  await stack.operator.me();
  const empty = await keys();
  const load = new Load(stack, 'retention');
  const [tenant] = await load.addTenants(1);
  const unused = await keys();

  let plays = 2 * SCENARIOS.length;
  await load.run(plays, () => plays-- > 0);
  expect(Object.values(load.audit.findings).flatMap((found) => [...found])).toEqual([]);
  expect((await keys()).length).toBeGreaterThan(unused.length);
  await eventually(keys, ({ length }) => length <= unused.length);
  expect([await keys(), await leftovers(stack)]).toEqual([unused, []]);

  // This time its runs are open, or have not expired.
  await Promise.all(['patient', 'careful', 'keeper'].map((agent) => tenant.start({ agent, input: `do:${agent}` })));
  await tenant.start({ to: 'desk', input: 'do:desk' });
  await Promise.all(['sleeper do:patient-a', 'careful do:careful', 'pay desk-a'].map((fact) => load.audit.until(fact)));
  await stack.operator.tenants.delete(tenant.id);
  await eventually(
    () => stack.servers.keys('baton:*'),
    ({ length }) => length <= empty.length,
  );
  expect(await stack.servers.keys('baton:*')).toEqual(empty);
  expect(empty).toContain(FORMAT_KEY);
});
