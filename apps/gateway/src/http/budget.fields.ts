import { IsInt, IsPositive, Max } from 'class-validator';
import { Field } from '#catalog/validation/field';
import type { Budget } from '#core/api/common';

const YEAR_SECONDS = 365 * 24 * 3600;
/** Scripts print larger numbers with an exponent. */
export const MOST_TOKENS = 1e13;

export class BudgetFields implements Budget {
  @Field('The most model calls, of all its sessions together.')
  @Max(1e9)
  @IsPositive()
  @IsInt()
  turns?: number;

  @Field('No model call starts once this many tokens are used.')
  @Max(MOST_TOKENS)
  @IsPositive()
  @IsInt()
  tokens?: number;

  @Field('The longest that it may take.')
  @Max(YEAR_SECONDS)
  @IsPositive()
  seconds?: number;
}
