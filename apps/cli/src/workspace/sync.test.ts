import { symlinkSync } from 'node:fs';
import { beforeEach, describe, expect, test } from '@jest/globals';
import type { ApplyOptions } from '#catalog/sync/plan-apply';
import { changeFiles, type Files, filesIn, folderWith } from '../../../../test/support/folders.js';
import { MemoryCatalog } from '../../../../test/support/memory-catalog.js';
import { apply } from './apply.js';
import { exportWorkspace } from './export.js';

const agent = (name: string, description: string, more = {}): Files => ({
  [`agents/${name}/agent.json`]: { description, ...more },
});
const A = { kind: 'agent', name: 'a' } as const;

let server: MemoryCatalog;
let folder: string;
const send = (files: Files = {}, options: ApplyOptions = {}, from = folder) =>
  apply(changeFiles(from, files), options, server.client);
const fetchInto = (into = folder, force = false) => exportWorkspace(into, { force }, server.client);
const descriptions = () => ['a', 'b'].map((name) => server.draft(`agent:${name}`)?.description);

beforeEach(async () => {
  server = new MemoryCatalog();
  folder = folderWith();
  await send({ ...agent('a', 'a1'), ...agent('b', 'b1') }, { publish: true });
});

describe('apply', () => {
  test('sends only what changed, and a comment is no change', async () => {
    const { changes } = await send({
      'agents/a/agent.json': '{ /* note */ "description": "a1" }',
      ...agent('b', 'b2'),
    });
    expect(changes.map(({ name }) => name)).toEqual(['b']);
  });

  test('keeps an edit on the server, and does not publish it', async () => {
    server.put(A, { description: 'console' });
    const { kept } = await send(agent('b', 'b2'), { publish: true });
    expect(descriptions()).toEqual(['console', 'b2']);
    expect([server.published('agent:a'), server.published('agent:b')]).toEqual([
      { description: 'a1' },
      { description: 'b2' },
    ]);
    expect(kept).toMatchObject([A]);
  });

  test('applies nothing if one definition is in conflict, unless forced', async () => {
    server.put(A, { description: 'console' });
    await expect(send({ ...agent('a', 'a2'), ...agent('b', 'b2') })).rejects.toThrow(/agent "a": changed in the files/);
    expect(descriptions()).toEqual(['console', 'b1']);
    await send({}, { force: true });
    expect(descriptions()).toEqual(['a2', 'b2']);
  });

  test('a fresh checkout finds the conflict too', async () => {
    server.put(A, { description: 'console' });
    await expect(send(agent('a', 'a2'), {}, folderWith())).rejects.toMatchObject({ code: 'conflict' });
  });

  test('deletes and unpublishes what was deleted in the files', async () => {
    await send({ 'agents/a': null }, { publish: true });
    expect([server.draft('agent:a'), server.published('agent:a')]).toEqual([undefined, undefined]);
  });

  test('leaves what another folder applied, unless told to prune; what the console made always stays', async () => {
    server.put({ kind: 'agent', name: 'c' }, { description: 'console' });
    const other = folderWith(agent('b', 'b1'));
    expect((await send({}, { publish: true }, other)).kept).toMatchObject([A]);
    expect(server.published('agent:a')).toBeDefined();
    await send({}, { publish: true, prune: true }, other);
    expect([...server.state.drafts.entries.keys()]).toEqual(['agent:b', 'agent:c']);
    expect([...server.state.published.entries.keys()]).toEqual(['agent:b']);
  });

  test('does not reopen what an admin has closed', async () => {
    server.put(A, { description: 'a1', use: ['role:finance'] });
    await send(agent('a', 'a2'), { force: true });
    expect(server.state.permissions.get('agent:a')).toEqual(['role:finance']);
    await expect(send(agent('a', 'a2', { use: 'user:bob' }))).rejects.toThrow(/"use" changed/);
  });

  test('refuses a folder that has lost its whole layout', async () => {
    await expect(send({ agents: null })).rejects.toMatchObject({ code: 'not_a_workspace' });
  });
});

describe('export', () => {
  test('changes only the fields that differ, and keeps comments, unknown fields and other files', async () => {
    const text = '{\n  // Why.\n  "avatar": "x.png",\n  "description": "a1",\n}\n';
    await send({ 'agents/a/agent.json': text, 'agents/a/x.png': 'picture' });
    server.put(A, { description: 'console', system: 'Hello.' });
    await fetchInto();
    expect(filesIn(folder)).toEqual({
      'agents/a/agent.json': text.replace('a1', 'console'),
      'agents/a/system.md': 'Hello.',
      'agents/a/x.png': 'picture',
      'agents/b/agent.json': '{"description":"b1"}',
    });
  });

  test('keeps an edit in the files, and writes nothing if it is in conflict', async () => {
    const before = filesIn(changeFiles(folder, agent('a', 'a2')));
    expect((await fetchInto()).kept).toMatchObject([A]);
    server.put(A, { description: 'console' });
    server.put({ kind: 'agent', name: 'b' }, { description: 'console' });
    await expect(fetchInto()).rejects.toMatchObject({ code: 'conflict' });
    expect(filesIn(folder)).toEqual(before);
    await fetchInto(folder, true);
    expect(filesIn(folder)['agents/a/agent.json']).toContain('console');
  });

  test('a deleted definition leaves nothing that would break the folder, even a blank prompt behind a link', async () => {
    const linked = folderWith({ 'agent.json': { description: 'a1' }, 'system.md': '\n' });
    symlinkSync(linked, `${changeFiles(folder, { 'agents/a': null })}/agents/a`);
    server.delete(A);
    await fetchInto();
    expect(filesIn(linked)).toEqual({});
    expect((await send()).changes).toEqual([]);
  });

  test('an export can be edited and applied', async () => {
    server.put(A, { description: 'console' });
    const copy = folderWith();
    await fetchInto(copy);
    await send({ ...agent('a', 'a3'), 'agents/b': null }, {}, copy);
    expect(descriptions()).toEqual(['a3', undefined]);
  });
});
