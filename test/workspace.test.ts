import { describe, expect, test } from '@jest/globals';
import { SCHEMA_FILES } from '#catalog/json-schema';
import { fieldsOf } from '#catalog/validation/field';
import { changeFiles, filesIn, folderWith } from './support/folders.js';
import { range } from './support/signals.js';
import { expectShownOutput, page, shell as runShell } from './support/manual.js';
import { useStack } from './support/use-stack.js';

const stack = useStack();
const shell = (script: string, cwd: string, key: string) => runShell(script, cwd, stack.url, key);

describe('the manual', () => {
  test.each(['workspace.md', 'releases.md'])('%s shows what its commands print', async (name) => {
    await expectShownOutput(name, stack.url, (await stack.tenant()).key);
  });

  test('names every field', () => {
    const keys = ['agent.json', 'team.json', 'baton.json'].flatMap((file) => [...fieldsOf(SCHEMA_FILES[file]!).keys()]);
    expect(keys.filter((key) => !page('workspace.md').includes(`\`${key}\``))).toEqual([]);
  });
});

test('a failed apply exits 1 and changes nothing', async () => {
  const t = await stack.tenant();
  const folder = folderWith({
    'agents/a/agent.json': { description: 'a1' },
    'agents/b/agent.json': { description: 'b1' },
  });
  await shell('baton apply --publish', folder, t.key);
  await t.client.agents.setTargets('a', { enabled: true });
  const before = await t.client.request('GET', '/v1/workspace');

  const editor = await t.keyFor('eve', ['editor']);
  const attempts: [object, string, RegExp][] = [
    [{ description: 'a1', targets: ['nobody'] }, t.key, /agents\/a\/agent.json: targets: there is no/],
    [{ description: 'a2' }, t.key, /agent "a": changed in the files, and changed on the server/],
    [{ description: 'a1', use: [] }, editor, /Only an admin may change "use"/],
    [{ description: 'a1' }, await t.keyFor('bob'), /needs the role "editor"/],
  ];
  for (const [a, key, message] of attempts) {
    changeFiles(folder, { 'agents/a/agent.json': a, 'agents/b/agent.json': { description: 'b2' } });
    expect(await shell('baton apply --publish', folder, key)).toEqual({
      status: 1,
      said: expect.stringMatching(message),
    });
  }
  expect(await t.client.request('GET', '/v1/workspace')).toEqual(before);
});

test('a workspace larger than a request becomes one release, and comes back byte for byte', async () => {
  const t = await stack.tenant();
  const files = Object.fromEntries(
    range(6).flatMap((index) => [
      [`agents/a${index}/agent.json`, '{\n  "description": "d"\n}\n'],
      [`agents/a${index}/system.md`, `${index}😀`.repeat(200_000)],
    ]),
  );
  expect((await shell('baton apply --publish', folderWith(files), t.key)).said).toContain('Release 1 is current');
  const copy = folderWith();
  await shell('baton export', copy, t.key);
  expect(filesIn(copy)).toEqual(files);
  expect(await stack.servers.keys('*:catalog:uploads')).toEqual([]);
});

test('the apply route refuses a stale plan and a broken upload', async () => {
  const { client } = await stack.tenant({ agents: { a: {} } });
  const post = (body: object) => client.request('POST', '/v1/workspace/apply', { body });
  const create = (name: string) => ({ kind: 'agent', name, expect: { use: '*' }, document: { description: 'd' } });
  const upload = { id: 'an-upload', parts: 1 };
  await expect(post({ changes: [create('b'), create('a')] })).rejects.toMatchObject({ status: 409 });
  await expect(post({ changes: [create('b'), create('B')] })).rejects.toThrow(/changed twice/);
  await expect(post({})).rejects.toThrow(/either "changes" or "upload"/);
  await expect(post({ upload })).rejects.toThrow(/part 0 is missing/);
  await client.request('PUT', `/v1/workspace/uploads/${upload.id}/0`, { body: { data: btoa('{"changes') } });
  await expect(post({ upload })).rejects.toThrow(/not valid JSON/);
  expect(await client.agents.list().all()).toMatchObject([{ name: 'a' }]);
});
