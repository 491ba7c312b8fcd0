import type { FlowDocument, FlowParamDocument, ParamValue } from '../documents.js';
import { entryOf } from './contracts.js';

/** Fills in the defaults. A param without a default is required. The problem says what would work. */
export function resolveParams(
  document: FlowDocument,
  given: Record<string, unknown> | undefined,
): { params: Record<string, ParamValue> } | { problem: string } {
  const declared = document.params ?? {};
  const faults = Object.keys(given ?? {})
    .filter((name) => !Object.hasOwn(declared, name))
    .map((name) => `There is no param ${JSON.stringify(name)}.`);
  const values = Object.entries(declared).map(([name, param]) => {
    const value = entryOf(given, name) ?? param.default;
    if (value === undefined) faults.push(`The param "${name}" is required.`);
    else if (!fitsParam(param, value)) faults.push(`The param "${name}" must be ${describeType(param)}.`);
    return [name, value as ParamValue] as const;
  });
  if (faults.length === 0) return { params: Object.fromEntries(values) };
  return { problem: `${faults.join(' ')} The flow's params are: ${describeParams(document) || 'none'}.` };
}

/** One line for a tool's description; empty if the flow has no params. */
export function describeParams({ params = {} }: FlowDocument): string {
  const described = Object.entries(params).map(([name, param]) => {
    const need = param.default === undefined ? 'required' : `default ${JSON.stringify(param.default)}`;
    return `${name} (${describeType(param)}, ${need})${param.description ? `: ${param.description}` : ''}`;
  });
  return described.join('; ');
}

export function fitsParam({ type, min = -Infinity, max = Infinity }: FlowParamDocument, value: unknown): boolean {
  if (type === 'int') return typeof value === 'number' && Number.isSafeInteger(value) && value >= min && value <= max;
  return typeof value === (type === 'bool' ? 'boolean' : 'string');
}

export function describeType({ type, min, max }: FlowParamDocument): string {
  if (type !== 'int') return type === 'bool' ? 'true or false' : 'a string';
  if (min === undefined) return max === undefined ? 'an integer' : `an integer of at most ${max}`;
  return max === undefined ? `an integer of at least ${min}` : `an integer from ${min} to ${max}`;
}
