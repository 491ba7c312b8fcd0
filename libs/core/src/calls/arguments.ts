import {
  IsBoolean,
  IsIn,
  IsInt,
  IsNotEmpty,
  IsObject,
  IsOptional,
  IsString,
  MaxLength,
  Min,
  ValidateIf,
  validateSync,
} from 'class-validator';
import type { Delivery } from '../api/common.js';

export const DELIVERIES: Delivery[] = ['immediate', 'queue', 'ask'];
export const MEMORY_ACTIONS = ['list', 'read', 'write', 'delete'] as const;
export const LIFECYCLES = ['ephemeral', 'persistent'] as const;
export const LONGEST_MEMORY_KEY = 256;

class PromptArguments {
  @IsNotEmpty() @IsString() prompt!: string;
}

export class BlockingArguments extends PromptArguments {
  @IsString() agent!: string;
}

export class SubTaskArguments extends PromptArguments {
  @IsOptional() @IsString() description?: string;
}

export class DelegateArguments extends SubTaskArguments {
  @IsOptional() @IsString() agent?: string;
  @IsOptional() @IsIn(LIFECYCLES) lifecycle?: (typeof LIFECYCLES)[number];
  @IsOptional() @IsBoolean() fork?: boolean;
  @IsOptional() @IsBoolean() wait?: boolean;
}

export class FlowTriggerArguments extends PromptArguments {
  @IsString() flow!: string;
  @IsOptional() @IsObject() params?: Record<string, unknown>;
}

export class MailArguments {
  @IsString() address!: string;
  @IsNotEmpty() @IsString() message!: string;
  @IsOptional() @IsIn(DELIVERIES) delivery?: Delivery;
}

export class CancelArguments {
  @IsString() id!: string;
}

export class MemoryArguments {
  @IsIn(MEMORY_ACTIONS) action!: (typeof MEMORY_ACTIONS)[number];
  @ValidateIf(({ action }) => action !== 'list') @MaxLength(LONGEST_MEMORY_KEY) @IsNotEmpty() @IsString() key?: string;
  @ValidateIf(({ action }) => action === 'write') @IsString() value?: string;
}

export class QuestionArguments {
  @IsNotEmpty() @IsString() question!: string;
}

export class SkillArguments {
  @IsString() name!: string;
}

export class ReadResultArguments {
  @IsString() id!: string;
  @IsOptional() @Min(0) @IsInt() offset?: number;
}

/** A call that does not run. The message tells the model what would work. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export function parseArguments(text: string): Record<string, unknown> | undefined {
  try {
    const parsed: unknown = JSON.parse(text);
    return typeof parsed === 'object' && parsed && !Array.isArray(parsed)
      ? (parsed as Record<string, unknown>)
      : undefined;
  } catch {
    return undefined;
  }
}

/** Models write null for what they leave out, so null counts as missing. */
export function checked<T extends object>(shape: new () => T, given: Record<string, unknown>): T {
  const args = new shape();
  for (const [name, value] of Object.entries(given)) {
    if (value !== null && !(name in args)) Reflect.set(args, name, value);
  }
  const problems = validateSync(args, { stopAtFirstError: true }).flatMap(({ constraints }) =>
    Object.values(constraints ?? {}),
  );
  if (problems.length > 0) throw new Refusal('invalid_arguments', `${problems.join('; ')}.`);
  return args;
}
