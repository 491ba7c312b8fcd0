import { IsDefined, IsObject, IsOptional, isObject, IsString, validateSync } from 'class-validator';
import type { Failure } from '../api/common.js';
import type { ToolSpec } from '../chat.js';
import { nameList, sameName } from '../names.js';
import { fieldsOfAnswer, labelledLine } from './answer.js';
import { entryOf } from './contracts.js';
import type { Choice, StepContract, StepReport } from './types.js';

type Slots = NonNullable<StepReport['slots']>;

class ReportArguments {
  @IsDefined({ message: 'output is required' })
  @IsString()
  output: unknown;

  @IsOptional()
  @IsString()
  verdict: unknown;

  @IsOptional()
  @IsObject()
  slots: unknown;
}

export function reportTool(contract: StepContract): ToolSpec {
  const slots = Object.entries(contract.slots).map(([name, type]) => [
    name,
    type === 'array' ? { type, items: { type: 'string' } } : choiceSchema(entryOf(contract.choices, name)),
  ]);
  const slotsSchema = { type: 'object', properties: Object.fromEntries(slots), required: Object.keys(contract.slots) };
  return {
    type: 'function',
    function: {
      name: 'FlowReport',
      description: `Ends your step of the flow. Later steps see only what you report. ${whatToReport(contract)}`,
      parameters: {
        type: 'object',
        properties: {
          output: { type: 'string', description: 'Your whole result.' },
          verdict: choiceSchema(contract.verdict),
          ...(slots.length > 0 && { slots: slotsSchema }),
        },
        required: ['output', ...(contract.verdict ? ['verdict'] : []), ...(slots.length > 0 ? ['slots'] : [])],
      },
    },
  };
}

/** `args` are the parsed arguments of a call to FlowReport. The problem tells the model what would work. */
export function acceptReport(contract: StepContract, args: unknown): { report: StepReport } | { problem: string } {
  const { output, verdict, slots } = isObject<Record<string, unknown>>(args) ? args : ({} as Record<string, unknown>);
  const given = Object.assign(new ReportArguments(), { output, verdict: scalarText(verdict) ?? verdict, slots });
  const errors = validateSync(given, { stopAtFirstError: true });
  let faults = errors.flatMap((error) => Object.values(error.constraints ?? {}));
  if (faults.length === 0) {
    const report = reportOf(contract, output as string, verdict, (slots ?? {}) as Record<string, unknown>);
    faults = [...choiceFault('verdict', contract.verdict, report.verdict), ...slotFaults(contract, report)];
    if (faults.length === 0) return { report };
  }
  return { problem: `The report was refused: ${faults.join('; ')}. Call FlowReport again. ${whatToReport(contract)}` };
}

/** For a step that ends with a final answer instead of a report. It is reminded once of what is missing. */
export function readAnswer(
  contract: StepContract,
  answer: string,
  reminded: boolean,
): { report: StepReport } | { remind: string } | { error: Failure } {
  const fields = fieldsOfAnswer(answer);
  const lines = Object.keys(contract.choices ?? {}).map((name) => [name, labelledLine(answer, name)]);
  const slots = { ...Object.fromEntries(lines), ...fields, ...(isObject(fields.slots) && fields.slots) };
  const report = reportOf(contract, answer, fields.verdict ?? labelledLine(answer, 'verdict'), slots);
  const verdictFaults = choiceFault('verdict', contract.verdict, report.verdict);

  if (reminded) {
    // Whether a missing slot matters shows only when the flow chooses its way.
    return verdictFaults.length === 0 ? { report } : { error: { code: 'no_verdict', message: verdictFaults.join() } };
  }
  const unsaid = contract.verdict && report.verdict === undefined ? ['verdict is missing'] : verdictFaults;
  const faults = [...unsaid, ...slotFaults(contract, report)];
  if (faults.length === 0) return { report };
  return { remind: `Your step is not finished: ${faults.join('; ')}. Call FlowReport now. ${whatToReport(contract)}` };
}

function choiceSchema(choice: Choice | undefined): Record<string, unknown> {
  if (!choice) return { type: 'string' };
  return choice.hasDefault
    ? { type: 'string', description: describeChoice(choice) }
    : { type: 'string', enum: choice.cases };
}

function describeChoice({ cases, hasDefault }: Choice): string {
  return `one of ${nameList(cases, Infinity)}${hasDefault ? ', or another word if none fits' : ''}`;
}

function whatToReport({ verdict, slots, choices }: StepContract): string {
  const slotNeeds = Object.entries(slots).map(([name, type]) => {
    const choice = entryOf(choices, name);
    return `slots.${name} (${choice ? describeChoice(choice) : type === 'array' ? 'an array of strings' : 'a string'})`;
  });
  const verdictNeed = verdict ? [`verdict (${describeChoice(verdict)})`] : [];
  return `Give ${['output (your whole result)', ...verdictNeed, ...slotNeeds].join(', ')}.`;
}

/** Keeps the slots that the contract names and that have a usable value. */
function reportOf(contract: StepContract, output: string, given: unknown, fields: Record<string, unknown>): StepReport {
  const verdict = scalarText(given)?.trim();
  const slots = Object.entries(contract.slots).flatMap(([name, type]) => {
    const value = slotValue(entryOf(fields, name), type);
    return value === undefined ? [] : [[name, value] as const];
  });
  return { output, ...(verdict && { verdict }), ...(slots.length > 0 && { slots: Object.fromEntries(slots) }) };
}

function slotValue(value: unknown, type: StepContract['slots'][string]): Slots[string] | undefined {
  const asText = (item: unknown): string => scalarText(item) ?? JSON.stringify(item);
  if (Array.isArray(value)) return type === 'string' ? undefined : value.map(asText);
  return type === 'array' || value === undefined || value === null ? undefined : asText(value);
}

/** Models write `true` and `3` where the cases are "true" and "3". */
function scalarText(value: unknown): string | undefined {
  return ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : undefined;
}

function choiceFault(label: string, choice: Choice | undefined, given: string | undefined): string[] {
  if (!choice || choice.hasDefault) return [];
  if (given !== undefined && choice.cases.some((name) => sameName(name.trim(), given.trim()))) return [];
  return [
    `${label} ${given === undefined ? 'is missing' : `is ${JSON.stringify(given)}`}, but must be ${describeChoice(choice)}`,
  ];
}

function slotFaults({ slots, choices }: StepContract, report: StepReport): string[] {
  return Object.keys(slots).flatMap((name) => {
    const value = entryOf(report.slots, name);
    if (value === undefined) return [`slots.${name} is missing or of the wrong type`];
    return typeof value === 'string' ? choiceFault(`slots.${name}`, entryOf(choices, name), value) : [];
  });
}
