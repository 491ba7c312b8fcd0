import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { Ajv } from 'ajv';
import fc from 'fast-check';
import { errorsIn } from './findings.js';
import { jsonSchemaOf, SCHEMA_FILES } from './json-schema.js';
import { fieldsOf, read } from './validation/field.js';
import { Place } from './validation/place.js';

const SMALLEST: Record<string, object> = {
  'agent.json': { description: 'd' },
  'team.json': { lead: 'a' },
  'flow.json': { entry: 'a', nodes: {} },
  'baton.json': {},
};
const VALUES = [
  ...['', 'a', '*', 'role:x', true, 0, -1, 1.5, 3, 1e9, [], ['a'], ['user:x'], [1], {}, { preferred: 'm' }],
  ...[{ a: { agent: 'x' } }, { a: { agent: 'x', maxRetries: 0.5 } }, { a: { type: 'int', default: 1 } }],
  ...[{ a: { agent: 'x', onComplete: { switch: '$a.verdict', cases: { yes: { parallel: ['b'] } } } } }],
];

describe.each(Object.entries(SCHEMA_FILES))('%s', (file, fields) => {
  const schema = jsonSchemaOf(fields, file);
  const validate = new Ajv({ strict: false }).compile(schema);

  test('is the one in docs/schemas (`npm run schemas` writes it)', () => {
    const shipped = new URL(`../../../docs/schemas/${file.replace('.json', '.schema.json')}`, import.meta.url);
    expect(JSON.parse(readFileSync(shipped, 'utf8'))).toEqual(schema);
  });

  test('takes what the loader takes, and nothing else', () => {
    // That a server has exactly one of `command` and `url` is beyond the schema.
    const key = fc.constantFrom(
      ...[...fieldsOf(fields).keys()].filter((key) => file !== 'baton.json' || key !== 'mcpServers'),
    );
    const property = fc.property(key, fc.constantFrom<unknown>(...VALUES), (key, value) => {
      const [json, place] = [{ ...SMALLEST[file], [key]: value }, new Place()];
      read(fields, json, place);
      expect(validate(json)).toBe(errorsIn(place.findings).length === 0);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  test('takes its own defaults', () => {
    const defaults = [...fieldsOf(fields)].map(([key, field]) => [key, field.default]);
    expect(validate({ ...Object.fromEntries(defaults), ...SMALLEST[file] })).toBe(true);
  });
});
