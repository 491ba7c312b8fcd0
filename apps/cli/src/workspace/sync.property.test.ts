import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { readWorkspace } from '#catalog/workspace/load';
import { changeFiles, filesIn, folderWith } from '../../../../test/support/folders.js';
import { MemoryCatalog } from '../../../../test/support/memory-catalog.js';
import { apply } from './apply.js';
import { exportWorkspace } from './export.js';

const NAMES = ['a', 'b'];
const step = fc.record({
  action: fc.constantFrom('edit', 'edit', 'delete', 'apply', 'apply', 'publish', 'export', 'export', 'forget'),
  onServer: fc.boolean(),
  name: fc.constantFrom(...NAMES),
});

test('no sequence of edits, applies and exports loses an edit', async () => {
  let conflicts = 0;
  const property = fc.asyncProperty(fc.array(step, { maxLength: 30, size: 'max' }), async (steps) => {
    const [server, folder] = [new MemoryCatalog(), folderWith({ 'agents/README.md': '' })];
    const inFiles = (name: string) =>
      readWorkspace(folder).definitions.get(`agent:${name}`)?.entry.document.description;
    const both = () => NAMES.map((name) => [inFiles(name), server.draft(`agent:${name}`)?.description]);
    // Every edit writes a text of its own. One may vanish only once someone has replaced or deleted that very text.
    const replaced = new Set<string | undefined>([undefined]);

    for (const [index, { action, onServer, name }] of steps.entries()) {
      const before = both();
      if (action === 'forget') changeFiles(folder, { '.baton': null });
      else if (action === 'edit' || action === 'delete') {
        const old = before[NAMES.indexOf(name)]![Number(onServer)];
        const document = { description: `edit ${index}` };
        replaced.add(old);
        if (!onServer)
          changeFiles(
            folder,
            action === 'edit' ? { [`agents/${name}/agent.json`]: document } : { [`agents/${name}`]: null },
          );
        else if (action === 'edit') server.put({ kind: 'agent', name }, document);
        else if (old) server.delete({ kind: 'agent', name });
      } else {
        const sync = async () =>
          action === 'export'
            ? (await exportWorkspace(folder, {}, server.client)).rewrites
            : (await apply(folder, { publish: action === 'publish' }, server.client)).changes;
        const failure = await sync().then(
          () => undefined,
          (error) => error,
        );
        const after = both();
        if (failure) {
          conflicts++;
          expect([failure.code, after]).toEqual(['conflict', before]);
          continue;
        }
        const [from, to] = action === 'export' ? [1, 0] : [0, 1];
        for (const [row, was] of before.entries()) {
          expect(after[row]![from]).toBe(was[from]);
          if (after[row]![to] !== was[to]) expect([after[row]![to], replaced.has(was[to])]).toEqual([was[from], true]);
        }
        expect(await sync()).toEqual([]);
      }
    }

    // Without a conflict, an apply and an export bring the two sides together.
    try {
      await apply(folder, {}, server.client);
      await exportWorkspace(folder, {}, server.client);
    } catch (error) {
      return void expect(error).toMatchObject({ code: 'conflict' });
    }
    for (const [file, draft] of both()) expect(file).toBe(draft);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
  expect(conflicts).toBeGreaterThan(20);
});

const awkward = fc.constantFrom(
  '\n',
  '\r\n',
  '---\n',
  '"',
  '\\',
  ': ',
  '# ',
  '// ',
  ' ',
  '\uFEFF',
  '\u2028',
  '\u0085',
  '\ud83d',
  '😀',
  'é',
  'x',
);
const text = fc.string({ unit: awkward, maxLength: 6 });
const name = fc.constantFrom('a', 'Zoë b', '经理', '__proto__', 'constructor', 'a:b', 'agents', '1');
const agent = fc.record(
  {
    description: text,
    system: text,
    name: text,
    model: fc.constantFrom<unknown>('m', { preferred: 'm' }, { fallbacks: ['m', 'n'] }),
    tools: fc.constantFrom<unknown>('*', [], ['Mail']),
    approvers: fc.constantFrom<unknown>('*', ['user:b', 'role:a']),
  },
  { requiredKeys: ['description'] },
);
const use = fc.constantFrom<unknown>('*', [], ['role:x'], ['user:b', 'user:a']);
const catalog = fc.record({ agent, own: agent, ownName: name, text, use });

test('an export loads as the drafts that it was made from, in a new folder or over an earlier one', async () => {
  const property = fc.asyncProperty(name, fc.array(catalog, { minLength: 2, maxLength: 2 }), async (name, versions) => {
    const [server, folder] = [new MemoryCatalog(), folderWith()];
    for (const { agent, own, ownName, text, use } of versions) {
      const agents = { [ownName]: own };
      server.put({ kind: 'agent', name }, { ...agent, use });
      server.put({ kind: 'team', name }, { lead: ownName, rules: text, agents, use });
      server.put(
        { kind: 'flow', name },
        { entry: ownName, nodes: { [ownName]: { agent: ownName, input: text } }, agents },
      );
      server.put({ kind: 'skill', name }, { description: agent.description, name: own.name, body: text });
      await exportWorkspace(folder, {}, server.client);

      const [files, other] = [filesIn(folder), new MemoryCatalog()];
      await apply(folderWith(files), {}, other.client);
      expect(other.state.drafts.entries).toEqual(server.state.drafts.entries);
      expect(other.state.permissions).toEqual(server.state.permissions);
      expect((await apply(folder, {}, server.client)).changes).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
