import { expect, test } from '@jest/globals';
import { compileCheck, parametersOf } from './schemas.js';

const checkOf = (a: object, more = {}) => compileCheck(parametersOf({ properties: { a }, ...more }));

test.each<[string, object, object, unknown, unknown]>([
  ['a draft 4 label', { type: 'string' }, { $schema: 'http://json-schema.org/draft-04/schema#', id: 'x' }, 'x', 1],
  ['a draft 7 tuple', { items: [{ type: 'string' }] }, {}, ['x'], [1]],
  [
    'a 2020 tuple under a draft 7 label',
    { prefixItems: [{ type: 'string' }] },
    { $schema: 'http://json-schema.org/draft-07/schema#' },
    ['x'],
    [1],
  ],
  ['$defs', { $ref: '#/$defs/n' }, { $id: 'same', $defs: { n: { type: 'number' } } }, 1, 'x'],
  ['definitions', { $ref: '#/definitions/n' }, { $id: 'same', definitions: { n: { type: 'string' } } }, 'x', 1],
  ['a known format', { type: 'string', format: 'date' }, {}, '2030-01-01', 'Monday'],
  ['unknown words', { type: 'string', format: 'path', 'x-order': 1, nullable: true }, {}, null, 1],
  ["another language's pattern", { pattern: '^\\w+\\-\\_$' }, {}, 'a-_', 'a'],
  ['a Unicode pattern', { pattern: '^\\p{L}+$' }, {}, '雨', '1'],
])('a schema with %s is checked', (_, schema, more, good, bad) => {
  const check = checkOf(schema, more);
  expect([check({ a: good }), check({ a: bad })]).toEqual([undefined, expect.stringMatching(/^a\b/)]);
});

test('the message says all that is wrong, and what would work', () => {
  const check = checkOf({ enum: ['x', 'y'] }, { required: ['toString'], additionalProperties: false });
  expect(check({ a: 'z', b: 1 })).toMatch(
    /required property 'toString'.*additional properties: "b".*a must be .*\["x","y"\]/,
  );
  expect(check([])).toBe('the arguments must be object');
});

test('a schema that names no properties says that it takes any, unless it forbids them', () => {
  expect([parametersOf({}), parametersOf({ additionalProperties: false })]).toEqual([
    { type: 'object', properties: {}, additionalProperties: true },
    { type: 'object', properties: {}, additionalProperties: false },
  ]);
});
