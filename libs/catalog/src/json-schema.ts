import { IS_POSITIVE, MAX, MIN } from 'class-validator';
import { targetConstructorToSchema } from 'class-validator-jsonschema';
import { AgentFile } from './fields/agent.js';
import { FlowFile } from './fields/flow.js';
import { SettingsFile } from './fields/settings.js';
import { TeamFile } from './fields/team.js';
import { fieldsOf } from './validation/field.js';
import type { FieldsClass, JsonSchema, RefTo } from './validation/shapes.js';

export const SCHEMA_FILES: Record<string, FieldsClass> = {
  'agent.json': AgentFile,
  'team.json': TeamFile,
  'flow.json': FlowFile,
  'baton.json': SettingsFile,
};

// The library's own rules for these would turn an integer back into a number.
const additionalConverters: Record<string, (rule: { constraints: number[] }) => JsonSchema> = {
  [IS_POSITIVE]: () => ({ exclusiveMinimum: 0 }),
  [MIN]: ({ constraints: [minimum] }) => ({ minimum }),
  [MAX]: ({ constraints: [maximum] }) => ({ maximum }),
};

/** The schema of each field of a class, from the same decorators that validate it. */
export function propertiesOf(target: FieldsClass, refTo: RefTo): Record<string, JsonSchema> {
  const { properties = {} } = targetConstructorToSchema(target, { additionalConverters });
  return Object.fromEntries(
    [...fieldsOf(target)].map(([key, field]) => {
      const rules: JsonSchema = field.shape?.schema(refTo) ?? { type: 'number', ...properties[key] };
      if (field.default === null) rules.type = [rules.type, 'null'];
      return [key, { description: field.description, ...rules, ...('default' in field && { default: field.default }) }];
    }),
  );
}

/** A self-contained JSON Schema for editors. Like `baton check`, it lets unknown fields pass. */
export function jsonSchemaOf(root: FieldsClass, title: string): JsonSchema {
  const definitions: Record<string, JsonSchema> = {};
  const describe = (target: FieldsClass): JsonSchema => ({
    type: 'object',
    properties: propertiesOf(target, refTo),
    required: [...fieldsOf(target)].filter(([, { required }]) => required).map(([key]) => key),
  });
  const refTo: RefTo = (target) => {
    if (!definitions[target.name]) {
      definitions[target.name] = {};
      definitions[target.name] = describe(target);
    }
    return { $ref: `#/definitions/${target.name}` };
  };
  const forVsCode = { allowComments: true, allowTrailingCommas: true };
  return { $schema: 'http://json-schema.org/draft-07/schema#', title, ...forVsCode, ...describe(root), definitions };
}
