import { describe, expect, test } from '@jest/globals';
import { call } from '#models/stand-in';
import { refusal } from './support/http.js';
import { never, range } from './support/signals.js';
import { callThenTell, heard } from './support/tenant.js';
import { useStack } from './support/use-stack.js';

const stack = useStack();
const MIB = 1024 * 1024;
const holdsOn = { reply: ({ last }) => (last.startsWith('hold') ? never : `did ${last}`) };
const states = (mails) => mails.map(({ message, status }) => `${message}: ${status}`);

test('conversations, members and persistent workers are listed and filtered, and nothing else', async () => {
  const delegate = (lifecycle) => call('Delegate', { agent: 'aide', prompt: 'x', lifecycle });
  const t = await stack.tenant({
    agents: { aide: {}, Boss: { root: true, reply: callThenTell(delegate('persistent'), delegate('ephemeral')) } },
    teams: { Crew: { agents: { lead: {} } } },
    flows: { f: { nodes: { only: { agent: 'aide', input: '$task', onComplete: '$return' } } } },
  });
  const run = await t.run({ agent: 'boss', input: 'go' });
  const member = await t.run({ to: 'crew', input: 'go', space: 'north', mode: 'debug' });
  const flow = await t.run({ flow: 'f', input: 'go' });
  const bob = await t.as('bob');
  await t.run({ agent: 'aide', input: 'go' }, bob);
  const agents = async (query, client = t.client) =>
    (await client.sessions.list(query).all()).map(({ agent }) => agent);

  const own = { tenant: t.id, user: 'ada', state: 'idle', unread: 0 };
  expect(await t.client.sessions.list({ limit: 1 }).all()).toMatchObject([
    { ...own, id: member.session, kind: 'member', team: 'Crew', address: 'Crew/lead', mode: 'debug', space: 'north' },
    { ...own, kind: 'worker', agent: 'aide', address: heard(run).results[0].address },
    { ...own, id: run.session, kind: 'conversation', agent: 'Boss', mode: 'release' },
  ]);
  expect(await t.client.sessions.list({ agent: 'BOSS', limit: 1 }).page()).toMatchObject({
    items: [{ id: run.session }],
  });
  for (const query of [{ kind: 'member' }, { team: 'crew' }, { mode: 'debug' }, { space: 'north' }]) {
    expect(await agents(query)).toEqual(['lead']);
  }
  expect(await agents({ user: 'bob' })).toEqual(['aide']);
  expect(await agents({ tenant: t.id, user: 'bob' }, stack.operator)).toEqual(['aide']);
  expect(await agents({ user: 'ada' }, bob)).toEqual([]);
  for (const id of [flow.session, run.id, 'x']) expect(await refusal(t.client.sessions.get(id))).toBe('404 not_found');
});

test('the transcript is what the model saw, wherever a page begins', async () => {
  const calls = range(3).map((n) => call('lookup', { n }));
  const t = await stack.tenant({
    agents: { a: { tools: ['lookup'], reply: ({ turn }) => (turn < 2 ? calls : 'done') } },
  });
  const { session } = await t.run({ agent: 'a', input: 'half \ud83d an emoji, "quotes" and []' });
  const whole = await t.client.sessions.messages(session).all();
  const sent = [...t.seen('a').items.at(-1)!.body.messages.slice(2), { role: 'assistant', content: 'done' }];
  expect(whole).toMatchObject([{ index: 0, role: 'user', content: 'half \ud83d an emoji, "quotes" and []' }, ...sent]);
  for (const limit of [1, 2, 3]) expect(await t.client.sessions.messages(session, { limit }).all()).toEqual(whole);
  expect(await t.client.sessions.messages(session, { cursor: '99' }).page()).toEqual({ items: [] });
});

test('mail shows as waiting, read or withdrawn, and only what waits can be taken back', async () => {
  const t = await stack.tenant({ teams: { crew: { agents: { lead: holdsOn } } } });
  const { sessions } = t.client;
  const first = await t.start({ to: 'crew', input: 'hold' });
  await t.seen('lead').nth(1);
  const queue = (input) => t.start({ to: 'crew', input, delivery: 'queue' });
  const [dropped, kept] = [await queue('dropped'), await queue('kept')];
  const { session } = first;
  expect(await sessions.get(session)).toMatchObject({ state: 'running', run: first.id, unread: 2 });

  const [read, waiting] = await sessions.mail(session).all();
  expect(waiting).toMatchObject({ run: dropped.id, from: 'user:ada', delivery: 'queue', sentAt: dropped.createdAt });
  await sessions.withdrawMail(session, waiting!.id);
  for (const id of [read!.id, waiting!.id, 'x'])
    expect(await refusal(sessions.withdrawMail(session, id))).toBe('404 not_found');
  expect((await t.wait(dropped)).status).toBe('cancelled');
  const all = ['hold: read', 'dropped: withdrawn', 'kept: waiting'];
  expect(states(await sessions.mail(session, { limit: 1 }).all())).toEqual(all);
  for (const [index, status] of (['read', 'withdrawn', 'waiting'] as const).entries()) {
    expect(states(await sessions.mail(session, { status }).all())).toEqual([all[index]]);
  }
  await t.client.runs.cancel(first.id);
  expect((await t.wait(kept)).output).toBe('did kept');
  expect(t.seen('lead').items.at(-1)!.users).toEqual(['hold', 'kept']);
});

test.each([
  ['withdrawn', 'cancelled'],
  ['deleted with its session', 'recipient_gone'],
])('an agent hears of a mail that is %s', async (how, code) => {
  const t = await stack.tenant({
    agents: {
      a: { tools: ['Mail'], reply: callThenTell(call('Mail', { address: 'crew', message: 'x', delivery: 'queue' })) },
    },
    teams: { crew: { agents: { lead: holdsOn } } },
  });
  const { session } = await t.start({ to: 'crew', input: 'hold' });
  await t.seen('lead').nth(1);
  const run = await t.start({ agent: 'a', input: 'go' });
  const { id } = (await t.seen('a').nth(2)).results[0];
  await (how === 'withdrawn' ? t.client.sessions.withdrawMail(session, id) : t.client.sessions.delete(session));
  expect(heard(await t.wait(run)).received).toMatchObject([{ type: 'result', id, error: { code } }]);
});

test("a cancel stops all of a session's runs and leaves it usable; a delete leaves nothing", async () => {
  const t = await stack.tenant({ agents: { a: holdsOn } });
  const first = await t.start({ agent: 'a', input: 'hold' });
  const { session } = first;
  const request = await t.seen('a').nth(1);
  const queued = await t.start({ session, input: 'later', delivery: 'queue' });
  await t.client.sessions.cancel(session);
  await request.aborted;
  for (const { id } of [first, queued]) expect((await t.client.runs.get(id)).status).toBe('cancelled');
  expect((await t.run({ session, input: 'more' })).output).toMatch(/more/);

  const last = await t.start({ session, input: 'hold' });
  const held = await t.seen('a').nth(3);
  await t.client.sessions.delete(session);
  await held.aborted;
  expect((await t.wait(last)).status).toBe('cancelled');
  expect(await stack.servers.keys(`*}:${session}*`)).toEqual([]);
  expect(await t.client.sessions.list().all()).toEqual([]);
  expect(await refusal(t.start({ session, input: 'more' }))).toBe('404 not_found');
});

test('a page of large mails ends early, and the next one goes on', async () => {
  const t = await stack.tenant({ teams: { crew: { agents: { lead: holdsOn } } } });
  const { session } = await t.start({ to: 'crew', input: 'hold' });
  for (const n of range(10)) await t.start({ to: 'crew', input: String(n).repeat(MIB), delivery: 'queue' });
  const mail = t.client.sessions.mail(session);
  expect((await mail.page()).items).toHaveLength(9);
  expect((await mail.all()).map(({ message }) => message[0]).join('')).toBe('h0123456789');
});

describe("a shared team's member", () => {
  async function sharedTeam() {
    const t = await stack.tenant({ teams: { crew: { shared: true, use: ['role:crew'], agents: { lead: holdsOn } } } });
    const [bob, fay, eve] = await Promise.all([t.as('bob', ['crew']), t.as('fay', ['crew']), t.as('eve')]);
    return { t, bob, fay, eve };
  }

  test('is seen by those who may use the team now, and deleted by an admin alone', async () => {
    const { t, bob, fay, eve } = await sharedTeam();
    const { session } = await t.run({ to: 'crew', input: 'hello' }, bob);
    const draft = await t.run({ to: 'crew', input: 'hello', mode: 'debug' });
    const stranger = await (await sharedTeam()).t.as('bob', ['crew', 'admin']);
    expect(await fay.sessions.list().all()).toMatchObject([{ id: session, user: null }]);
    expect(await fay.sessions.messages(session).all()).toHaveLength(2);
    expect(await refusal(fay.sessions.get(draft.session))).toBe('404 not_found');
    expect(await refusal(bob.sessions.delete(session))).toBe('403 forbidden');

    await t.client.teams.setPermissions('crew', ['user:bob']);
    for (const client of [fay, eve, stranger]) {
      expect(await client.sessions.list().all()).toEqual([]);
      expect(await refusal(client.sessions.messages(session).all())).toBe('404 not_found');
    }
    await t.client.sessions.delete(session);
    await t.run({ to: 'crew', input: 'afresh' }, bob);
    expect(t.seen('lead').items.at(-1)!.users).toEqual(['afresh']);
  });

  test('lets each user see, withdraw and cancel only what is theirs', async () => {
    const { t, bob, fay } = await sharedTeam();
    const bobs = await bob.runs.start({ to: 'crew', input: 'hold' });
    const { session } = bobs;
    await t.seen('lead').nth(1);
    await bob.runs.start({ to: 'crew', input: 'of Bob', delivery: 'queue' });
    const fays = await fay.runs.start({ to: 'crew', input: 'of Fay' });

    expect((await bob.sessions.get(session)).run).toBe(bobs.id);
    expect((await fay.sessions.get(session)).run).toBeUndefined();
    expect(states(await fay.sessions.mail(session).all())).toEqual(['of Fay: waiting']);
    const [, waiting] = await bob.sessions.mail(session).all();
    expect(await refusal(fay.sessions.withdrawMail(session, waiting!.id))).toBe('404 not_found');
    await fay.sessions.cancel(session);
    expect((await fay.runs.get(fays.id)).status).toBe('cancelled');
    expect(states(await t.client.sessions.mail(session).all())).toEqual([
      'hold: read',
      'of Bob: waiting',
      'of Fay: withdrawn',
    ]);
    await t.client.sessions.cancel(session);
    expect((await bob.runs.get(bobs.id)).status).toBe('cancelled');
  });
});

describe('team memory', () => {
  const remembering = {
    reply: callThenTell(
      call('Memory', { action: 'read', key: 'a/b ü' }),
      call('Memory', { action: 'write', key: 'seen', value: '[]' }),
    ),
  };

  test('is the one that the members use, in each space, mode and user', async () => {
    const t = await stack.tenant({ teams: { Crew: { agents: { lead: remembering } } } });
    const bob = await t.as('bob');
    await bob.memory.write('crew', 'a/b ü', 'north of Bob', { space: 'north' });
    const { results } = heard(await t.run({ to: 'crew', input: 'go', space: 'north' }, bob));
    expect(results[0].value).toBe('north of Bob');
    const entries = [
      { key: 'a/b ü', value: 'north of Bob' },
      { key: 'seen', value: '[]' },
    ];
    expect(await bob.memory.list('CREW', { space: 'north', limit: 1 }).all()).toEqual(entries);
    expect(await t.client.memory.list('crew', { space: 'north', user: 'bob' }).all()).toEqual(entries);
    for (const query of [
      { space: 'north' },
      { user: 'bob' },
      { user: 'bob', space: 'north', mode: 'debug' as const },
    ]) {
      expect(await t.client.memory.list('crew', query).all()).toEqual([]);
    }
    expect(await bob.memory.read('crew', 'seen', { space: 'north' })).toEqual(entries[1]);
    await bob.memory.delete('crew', 'seen', { space: 'north' });
    expect(await refusal(bob.memory.read('crew', 'seen', { space: 'north' }))).toBe('404 not_found');
    expect(await refusal(bob.memory.delete('crew', 'seen', { space: 'north' }))).toBe('404 not_found');
  });

  test('needs Permission.Use, and is one for all in a shared team', async () => {
    const t = await stack.tenant({ teams: { crew: { shared: true, use: ['user:bob'], agents: { lead: {} } } } });
    const [bob, eve] = [await t.as('bob'), await t.as('eve')];
    await t.client.memory.write('crew', 'note', 'for all');
    expect((await bob.memory.read('crew', 'note')).value).toBe('for all');
    expect(await refusal(eve.memory.list('crew').all())).toBe('403 permission_denied');
    expect(await refusal(eve.memory.write('crew', 'note', 'x'))).toBe('403 permission_denied');
    for (const query of [{ user: 'ada' }, { mode: 'debug' as const }]) {
      expect(await refusal(bob.memory.list('crew', query).all())).toBe('403 forbidden');
    }
    expect(await refusal(bob.memory.list('other').all())).toBe('404 not_found');
  });

  test('takes what the tool Memory takes, and pages through large values', async () => {
    const t = await stack.tenant({ teams: { crew: { agents: { lead: {} } } } });
    const { memory } = t.client;
    expect(await refusal(memory.write('crew', 'k', 'x'.repeat(MIB + 1)))).toBe('413 too_large');
    expect(await refusal(memory.write('crew', 'k'.repeat(257), 'x'))).toBe('400 invalid_request');
    const keys = range(10).map((n) => n + '😀'.repeat(255));
    for (const key of keys) await memory.write('crew', key, 'x'.repeat(MIB));
    expect((await memory.list('crew').page()).items).toHaveLength(8);
    expect((await memory.list('crew').all()).map(({ key }) => key)).toEqual(keys);
  });
});
