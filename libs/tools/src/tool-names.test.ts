import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { mcpToolName, TOOL_NAME } from './tool-names.js';

test('a name that providers accept is kept', () => {
  expect(mcpToolName('files', 'read-text_2', ['files', 'git'])).toBe('mcp__files__read-text_2');
});

test('all names are accepted and differ', () => {
  const name = fc.string({
    unit: fc.constantFrom('a', '_', '__', '.', '雨', 'x'.repeat(40)),
    minLength: 1,
    maxLength: 3,
  });
  const names = fc.uniqueArray(name, { maxLength: 12 });
  const property = fc.property(names, names, (servers, tools) => {
    const all = servers.flatMap((server) => tools.map((tool) => mcpToolName(server, tool, servers)));
    return all.every((each) => TOOL_NAME.test(each)) && new Set(all).size === all.length;
  });
  fc.assert(property, {
    seed: 1,
    numRuns: 300,
    examples: [
      [
        ['a', 'a__a'],
        ['a', 'a__a'],
      ],
    ],
  });
});
