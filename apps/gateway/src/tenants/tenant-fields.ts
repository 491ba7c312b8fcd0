import { IsBoolean } from 'class-validator';
import { names } from '#catalog/fields/common';
import { Field, fields } from '#catalog/validation/field';
import { type Shape, text } from '#catalog/validation/shapes';
import type { TenantLimits } from '#core/api/admin';
import type { Budget } from '#core/api/common';
import { tenantName } from '../http/names.js';
import { BudgetFields } from '../runs/run-fields.js';

const count: Shape = {
  expected: 'a whole number, 0 or more',
  fits: (value) => Number.isSafeInteger(value) && (value as number) >= 0,
  schema: () => ({ type: 'integer', minimum: 0 }),
};

/** Only for the description: reading a body drops its nulls, and `withNulls` puts them back. */
function orNull(shape: Shape): Shape {
  return { ...shape, schema: (refTo) => ({ anyOf: [shape.schema(refTo), { type: 'null' }] }) };
}

const IGNORED = 'Ignored, so that a tenant can be sent back as it was read.';

export class TenantLimitsFields implements TenantLimits {
  @Field('Refuses new runs, and holds open ones before their next model call.')
  @IsBoolean()
  paused?: boolean;

  @Field('No run gets a larger budget. Null lifts the limit.', { shape: orNull(fields(() => BudgetFields)) })
  maxBudget?: Budget;

  @Field('The tokens that all its runs may use in a UTC day. Null lifts the limit.', { shape: orNull(count) })
  tokensPerDay?: number;

  @Field('The only models that its agents may call. Null lifts the limit.', { shape: orNull(names) })
  models?: string[];

  @Field(IGNORED, { shape: text })
  id?: string;

  @Field(IGNORED, { shape: count })
  openRuns?: number;

  @Field(IGNORED, { shape: text })
  createdAt?: string;
}

export class TenantPath {
  @Field("The tenant's name.", { shape: tenantName, required: true })
  id!: string;
}

/** The limits alone, with the nulls that lift them. */
export function withNulls(checked: TenantLimitsFields, given: TenantLimits = {}): TenantLimits {
  const limits = ['paused', 'maxBudget', 'tokensPerDay', 'models'] as const;
  return Object.fromEntries(limits.map((name) => [name, given?.[name] === null ? null : checked[name]]));
}
