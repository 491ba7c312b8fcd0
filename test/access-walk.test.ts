import { beforeAll, expect, test } from '@jest/globals';
import { BatonClient } from '#client/index';
import { call } from '#models/stand-in';
import { operationsOf, send } from './support/http.js';
import { type Audience, ROUTE_EXPECTATIONS } from './support/route-expectations.js';
import type { TestTenant } from './support/tenant.js';
import { useStack } from './support/use-stack.js';

const stack = useStack();
const BOBS = 'what only Bob may read';
const TENANTS = 'what only this tenant may read';

let t: TestTenant;
let bob: BatonClient;
let keyId: string;
const keys: Record<string, string | undefined> = { 'no key': undefined, 'a wrong key': 'baton_wrong' };

const REFUSED: Record<Audience, Record<string, number>> = {
  public: {},
  anyone: {},
  owner: { eve: 404, editor: 404, stranger: 404 },
  editor: { bob: 403, eve: 403 },
  admin: { bob: 403, eve: 403, editor: 403 },
  operator: { bob: 403, eve: 403, editor: 403, admin: 403, stranger: 403 },
};

const routes = Object.entries(ROUTE_EXPECTATIONS).map(([route, expectation]) => {
  const [audience, body] = typeof expectation === 'string' ? [expectation] : expectation;
  return { route, audience, body };
});

beforeAll(async () => {
  const description = TENANTS;
  t = await stack.tenant({
    agents: { it: { description, tools: ['AskUser'], reply: () => call('AskUser', { question: BOBS }) } },
    teams: { it: { description, lead: 'it' } },
    flows: { it: { description, nodes: { only: { agent: 'it', input: '$task', onComplete: '$return' } } } },
    skills: { it: { description, body: TENANTS } },
  });
  ({ id: keyId, key: keys.bob } = await t.client.keys.create({ user: 'bob' }));
  keys.eve = await t.keyFor('eve');
  keys.editor = await t.keyFor('ed', ['editor']);
  keys.admin = t.key;
  // The same name and every role, so that only the tenant differs.
  keys.stranger = await (await stack.tenant()).keyFor('bob', ['admin', 'editor', 'service']);
  bob = new BatonClient({ url: stack.url, key: keys.bob! });
  await bob.memory.write('it', 'note', BOBS);
});

/** A run of Bob's that waits for an answer, in a session with a queued mail. */
async function bobsThings() {
  const run = await bob.run({ agent: 'it', input: BOBS });
  await bob.runs.start({ session: run.session, input: BOBS, delivery: 'queue' });
  const [mail] = await bob.sessions.mail(run.session).all();
  const ids: Record<string, string> = { runs: run.id, sessions: run.session, keys: keyId, tenants: t.id };
  const others = { requestId: run.requests[0]!.id, mailId: mail!.id, name: 'it', key: 'note', number: '1', part: '0' };
  const fill = (route: string) =>
    route.replace(/{(\w+)}/g, (_, name) => (name === 'id' ? (ids[route.split('/')[2]!] ?? 'an-upload') : others[name]));
  return { run, fill };
}

async function everything(session: string) {
  const { client } = t;
  return Promise.all([
    client.runs.list().all(),
    client.keys.list().all(),
    client.releases.list().all(),
    client.request('GET', '/v1/workspace?documents=true'),
    bob.sessions.mail(session).all(),
    bob.memory.list('it').all(),
    stack.operator.tenants.get(t.id),
  ]);
}

test('every route of the API description has an expectation, and every expectation a route', async () => {
  const described = operationsOf((await send(stack.url, 'GET /openapi.json')).json);
  expect(Object.keys(described).sort()).toEqual(Object.keys(ROUTE_EXPECTATIONS).sort());
});

test('each route refuses those whom it is not for, tells them nothing, and lets them change nothing', async () => {
  const { run, fill } = await bobsThings();
  const before = await everything(run.session);
  const secrets = { eve: [BOBS, run.id, run.session], stranger: [BOBS, TENANTS, run.id, run.session, keyId, t.id] };
  const faults: string[] = [];
  for (const { route, audience, body } of routes) {
    const refused = audience === 'public' ? {} : { 'no key': 401, 'a wrong key': 401, ...REFUSED[audience] };
    for (const who of new Set([...Object.keys(refused), 'eve', 'stranger'])) {
      const { status, text } = await send(stack.url, fill(route), { key: keys[who], body });
      const isAsExpected = who in refused ? status === refused[who] : ![401, 403, 500].includes(status);
      if (!isAsExpected) faults.push(`${route} gave ${who} ${status}`);
      const leaked = secrets[who]?.find((secret) => text.includes(secret) && !fill(route).includes(secret));
      if (leaked) faults.push(`${route} showed ${who} "${leaked}"`);
    }
  }
  expect(faults).toEqual([]);
  expect(await everything(run.session)).toEqual(before);
});

test('what is a 404 to the others works for its owner', async () => {
  for (const { route, body } of routes.filter(({ audience }) => audience === 'owner')) {
    const { run, fill } = await bobsThings();
    if (route.endsWith('/events')) await bob.runs.cancel(run.id);
    const { status } = await send(stack.url, fill(route), { key: keys.bob, body });
    expect([route, status < 300]).toEqual([route, true]);
  }
});
