import { symlinkSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { type Files, folderWith } from '../../../../test/support/folders.js';
import { errorsIn, formatFinding, warningsIn } from '../findings.js';
import { loadWorkspace } from './load.js';

function load(files: Files) {
  const { definitions, findings } = loadWorkspace(folderWith(files), { tools: ['lookup'], mcpServers: ['crm'] });
  const documents = Object.fromEntries([...definitions].map(([key, { entry }]) => [key, entry.document as any]));
  return { documents, errors: errorsIn(findings).map(formatFinding), warnings: warningsIn(findings) };
}

const agent = { description: 'Helps.' };
const CLEAN: Record<string, string> = {
  'agents/café/agent.json': '{\n  "description": "Serves.",\n  "skills": ["tone"]\n}\n',
  'agents/café/system.md': 'One.\nTwo.\n',
  'teams/desk/team.json': '{\n  "lead": "clerk",\n  "members": ["café"]\n}\n',
  'teams/desk/rules.md': 'Be brief.\n',
  'teams/desk/agents/clerk/agent.json': '{\n  "description": "Files."\n}\n',
  'flows/line/flow.json': '{\n  "entry": "a",\n  "nodes": { "a": { "agent": "CAFÉ" } }\n}\n',
  'skills/tone/SKILL.md': '---\nname: tone\ndescription: Use when: writing\n---\n\nBe kind.\n',
};

test('reads every kind of definition', () => {
  expect(load(CLEAN)).toEqual({
    errors: [],
    warnings: [],
    documents: {
      'agent:café': { description: 'Serves.', skills: ['tone'], system: 'One.\nTwo.\n' },
      'team:desk': {
        lead: 'clerk',
        members: ['café'],
        rules: 'Be brief.\n',
        agents: { clerk: { description: 'Files.' } },
      },
      'flow:line': { entry: 'a', nodes: { a: { agent: 'CAFÉ' } } },
      'skill:tone': { name: 'tone', description: 'Use when: writing', body: 'Be kind.\n' },
    },
  });
});

describe('files as people save them load like clean ones', () => {
  const inJson = (change: (text: string) => string) => (file: string, text: string) => [
    file,
    file.endsWith('.json') ? change(text) : text,
  ];
  test.each<[string, (file: string, text: string) => string[]]>([
    ['a byte-order mark', (file, text) => [file, `\uFEFF${text}`]],
    ['CRLF', (file, text) => [file, text.replaceAll('\n', '\r\n')]],
    ['comments', inJson((text) => `// About\n${text.replace('{', '{ /* why */')}`)],
    ['trailing commas', inJson((text) => text.replace(/\n}/, ',\n}'))],
    ['$schema', inJson((text) => text.replace('{', '{ "$schema": "x",'))],
    ['null for what is not set', inJson((text) => text.replace('{', '{ "displayName": null,'))],
    ['spaces around names', inJson((text) => text.replace(/"(tone|clerk|CAFÉ)"/, '" $1 "'))],
    ['a no-break space in front matter', (file, text) => [file, text.replace('name: ', 'name:\u00a0')]],
    ['decomposed folder names', (file, text) => [file.normalize('NFD'), text]],
    ['capitals in file names', (file, text) => [file.replace(/^\w|[^/]+$/g, (part) => part.toUpperCase()), text]],
  ])('%s', (_, save) => {
    const saved = Object.fromEntries(Object.entries(CLEAN).map(([file, text]) => save(file, text)));
    expect(load(saved)).toEqual(load(CLEAN));
  });

  test('what operating systems leave behind', () => {
    const strays = {
      'agents/.DS_Store': 'x',
      'agents/__MACOSX/agent.json': 'x',
      'teams/Thumbs.db': 'x',
      'agents/README.md': '',
    };
    expect(load({ ...CLEAN, ...strays })).toEqual(load(CLEAN));
  });
});

test('lists all errors at once, each with its file, field and cause', () => {
  const { errors } = load({
    'agents/a/agent.json': { root: 'yes', targets: ['wirter'], use: ['finance'] },
    'agents/b/agent.json': '{\n  "description": "x"\n  "root": true\n}',
    'agents/c/system.md': 'No JSON.',
    'agents/writer/agent.json': agent,
    'teams/t/team.json': { lead: 'nobody' },
    'flows/f/flow.json': { entry: 'a', nodes: { a: { agent: 'writer', onError: 'retry' } } },
    'skills/s/SKILL.md': 'No front matter.',
  });
  expect(errors.sort()).toEqual([
    'agents/a/agent.json: description: is required.',
    'agents/a/agent.json: root: must be a boolean value, not "yes".',
    'agents/a/agent.json: targets: there is no agent or flow "wirter". Did you mean "writer"?',
    'agents/a/agent.json: use[0]: must be "*", "user:NAME" or "role:NAME", not "finance".',
    'agents/b/agent.json: is not valid JSON: comma expected at line 3, column 3.',
    'agents/c/agent.json: is missing.',
    'flows/f/flow.json: nodes.a.onError: must be "stop" or "resume" or "restart", not "retry".',
    expect.stringMatching(/^skills\/s\/SKILL.md: must start with front matter/),
    expect.stringMatching(/^teams\/t\/team.json: lead: there is no agent "nobody"/),
  ]);
});

test.each<[string, Files, RegExp]>([
  ['names that collide', { 'agents/Ärger/agent.json': agent, 'agents/a\u0308rger/agent.json': agent }, /same name/],
  ['a field given twice', { 'agents/a/agent.json': '{"description": "a", "description": "b"}' }, /given twice/],
  ['UTF-16', { 'agents/a/agent.json': Buffer.from('\uFEFF{}', 'utf16le') }, /Save it as UTF-8/],
  [
    'Latin-1',
    { 'agents/a/agent.json': agent, 'agents/a/system.md': Buffer.from('é', 'latin1') },
    /system.md: is not UTF-8/,
  ],
  [
    'a file over 1 MiB',
    { 'agents/a/agent.json': agent, 'agents/a/system.md': 'x'.repeat(2 ** 20 + 1) },
    /limit of 1 MiB/,
  ],
  ['curly quotes', { 'agents/a/agent.json': '{ “description”: "a" }' }, /invalid symbol "“" at line 1, column 3/],
  ['an empty file', { 'agents/a/agent.json': '' }, /not valid JSON/],
  ['endless nesting', { 'agents/a/agent.json': '['.repeat(200_000) }, /nested too deeply/],
  ['a name that is an address', { 'agents/@a/agent.json': agent }, /may not start with "@"/],
  [
    'a target that is both an agent and a flow',
    { ...CLEAN, 'agents/line/agent.json': agent, 'agents/a/agent.json': { ...agent, targets: ['line'] } },
    /Write "agent:line" or "flow:line"/,
  ],
  [
    "a team's agent as the target of a standalone one",
    { ...CLEAN, 'agents/a/agent.json': { ...agent, targets: ['clerk'] } },
    /no agent or flow "clerk"/,
  ],
])('refuses %s', (_, files, message) => {
  expect(load(files).errors).toEqual([expect.stringMatching(message)]);
});

test('"role: x" is "role:x"', () => {
  const { definitions } = loadWorkspace(
    folderWith({ 'agents/a/agent.json': { ...agent, use: ['role: x', 'user:a: b'] } }),
  );
  expect(definitions.get('agent:a')!.use).toEqual(['role:x', 'user:a: b']);
});

test('lists every unknown name, and spends suggestions on the first few only', () => {
  const targets = Array.from({ length: 100 }, (_, index) => `writer${index}`);
  const { errors } = load({ 'agents/writer/agent.json': { ...agent, targets } });
  expect([errors.length, errors.filter((error) => error.includes('Did you mean')).length]).toEqual([100, 20]);
});

test('a link that leads nowhere is an error, not a deleted agent', () => {
  const folder = folderWith({ 'agents/a/agent.json': agent });
  symlinkSync(`${folder}/gone`, `${folder}/agents/b`);
  expect(errorsIn(loadWorkspace(folder).findings)).toMatchObject([{ file: 'agents/b' }]);
});

test('warns of what it ignores', () => {
  const { errors, warnings } = load({
    'agents/a/agent.json': { ...agent, targest: [], tools: ['Bash', 'lookup', 'Mail'], mcpServers: ['cmr'] },
    'agents/a/sytem.md': 'Lost.',
    'agents/b.json': agent,
  });
  expect(errors).toEqual([]);
  expect(warnings.sort()).toEqual([
    'agents/a/agent.json: mcpServers: no one offers the MCP server "cmr". Did you mean "crm"?',
    'agents/a/agent.json: targest: is not a known field, and is ignored. The nearest is "targets".',
    'agents/a/agent.json: tools: no one offers the tool "Bash".',
    'agents/a/sytem.md: is ignored. Did you mean system.md?',
    expect.stringMatching(/^agents\/b.json: is ignored/),
  ]);
});

test('never throws, whatever a field holds', () => {
  const keys =
    'description model targets tools use lead members entry nodes params agent onComplete switch cases parallel slots template type default a __proto__';
  const key = fc.constantFrom(...keys.split(' '));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 5 },
      fc.constantFrom(null, 1, true, '', '*', 'a', '$return', '$a.verdict', 'constructor'),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(key, tie('value'), { maxKeys: 4 }),
    ),
  }));
  const property = fc.property(fc.dictionary(key, value), value, (fields, onComplete) => {
    const { documents } = load({
      'agents/a/agent.json': fields,
      'teams/a/team.json': fields,
      'flows/a/flow.json': fields,
      'flows/b/flow.json': { entry: 'a', nodes: { a: { agent: 'a', onComplete } } },
    });
    expect(Object.keys(documents)).toHaveLength(4);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
