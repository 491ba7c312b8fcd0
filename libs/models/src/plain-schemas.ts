// Valid JSON Schema that some providers refuse. Only what the model is shown changes: calls are checked by the original.
import { isRecord } from './json.js';

type Schema = Record<string, unknown>;

/** Keeps the fields of all alternatives, and moves the rule that combines them into words. */
export function withPlainTop({ anyOf, oneOf, allOf, not, enum: values, const: only, ...plain }: Schema): Schema {
  const rule = JSON.stringify({ anyOf, oneOf, allOf, not, enum: values, const: only });
  if (rule === '{}') return plain;
  const parts = [anyOf, oneOf, allOf].flat().filter(isRecord);
  const names = parts.flatMap(({ properties }) => (isRecord(properties) ? Object.keys(properties) : []));
  return {
    ...plain,
    description: `${plain.description ?? ''} The arguments must also match this schema: ${rule}`.trimStart(),
    properties: { ...Object.fromEntries(names.map((name) => [name, {}])), ...(plain.properties as Schema) },
  };
}

export function withItemsInArrays(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(withItemsInArrays);
  if (!isRecord(schema)) return schema;
  const copy = Object.fromEntries(Object.entries(schema).map(([name, value]) => [name, withItemsInArrays(value)]));
  return [schema.type].flat().includes('array') ? { items: {}, ...copy } : copy;
}
