import { isDateString } from 'class-validator';
import { Field } from '#catalog/validation/field';
import { oneOf, type Shape } from '#catalog/validation/shapes';
import type { UsageQuery } from '#core/api/admin';
import { TenantFilter } from '../http/names.js';

const day: Shape = {
  expected: 'a day, as YYYY-MM-DD',
  fits: (value) => /^\d{4}-\d\d-\d\d$/.test(String(value)) && isDateString(value, { strict: true }),
  schema: () => ({ type: 'string', format: 'date' }),
};

export class UsageFilter extends TenantFilter implements UsageQuery {
  @Field('What each row of a day sums up.', { shape: oneOf('tenant', 'user', 'agent', 'model'), default: 'tenant' })
  by?: UsageQuery['by'];

  @Field('The first day, in UTC.', { shape: day })
  from?: string;

  @Field('The last day, in UTC.', { shape: day })
  to?: string;
}
