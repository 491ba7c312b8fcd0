import { Ajv, type ErrorObject, type Options } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import type { OutsideTool } from '#core/outside-tool';

type Schema = Record<string, unknown>;

const MOST_PROBLEMS = 10;

/** Patterns come from other languages too, whose escapes the `u` flag refuses. */
const regExp = Object.assign(
  (pattern: string): RegExp => new RegExp(pattern, /\\[pP]\{|\\u\{/.test(pattern) ? 'u' : ''),
  {
    code: 'regExp',
  },
);

const OPTIONS: Options = {
  strict: false,
  allErrors: true,
  addUsedSchema: false,
  ownProperties: true,
  logger: false,
  code: { regExp },
};
let drafts: { draft7: Ajv; draft2020: Ajv } | undefined;

/** What the model is shown. Providers insist on an object with `properties`, and some refuse `$schema`. */
export function parametersOf({ $schema: _, ...schema }: Schema): Schema {
  if (schema.properties) return { ...schema, type: 'object' };
  // llama.cpp would take an empty list to mean that no argument is allowed.
  return { additionalProperties: true, ...schema, type: 'object', properties: {} };
}

/** Throws if the schema is valid in no draft. Schemas often name the wrong draft or none, so the label is ignored. */
export function compileCheck(parameters: Schema): OutsideTool['check'] {
  drafts ??= { draft7: formats.default(new Ajv(OPTIONS)), draft2020: formats.default(new Ajv2020(OPTIONS)) };
  const { $async: _, id: _id, ...schema } = parameters;
  const ajv = drafts.draft2020.validateSchema(schema) ? drafts.draft2020 : drafts.draft7;
  const validate = ajv.compile(schema);
  return (args) => (validate(args) ? undefined : validate.errors?.slice(0, MOST_PROBLEMS).map(describe).join('; '));
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const detail: unknown = params.allowedValues ?? params.allowedValue ?? params.additionalProperty;
  const field = instancePath.slice(1).replaceAll('/', '.') || 'the arguments';
  return `${field} ${message}${detail === undefined ? '' : `: ${JSON.stringify(detail)}`}`;
}
