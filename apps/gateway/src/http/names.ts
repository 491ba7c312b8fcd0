import { nameProblem } from '#catalog/definition-name';
import { Field } from '#catalog/validation/field';
import { refined, type Shape, text } from '#catalog/validation/shapes';
import { LIMITS } from '#core/limits';
import { PageFields } from './requests.js';

/** A tenant's name has to work in a route, as a definition's does. */
export const tenantName = refined<string>(text, (value, place) => {
  const problem = nameProblem(value);
  if (problem) place.error(problem);
  return value;
});

/** A user's or a role's name has to survive in a header, which is trimmed and holds no control characters. */
export const userName: Shape = {
  expected: `a name of at most ${LIMITS.nameLength} characters, with no control characters and no space at either end`,
  fits: (value) =>
    typeof value === 'string' &&
    value.length <= LIMITS.nameLength &&
    value === value.trim() &&
    /^[^\p{Cc}\p{Cs}]+$/u.test(value),
  blank: '',
  schema: () => ({ type: 'string', minLength: 1, maxLength: LIMITS.nameLength }),
};

export const roleName = refined<string>(userName, (value, place) => {
  if (value.includes(',')) place.error('may not hold a comma. Give each role as an item of its own.');
  return value;
});

export class TenantFilter extends PageFields {
  @Field("For the operator, who otherwise gets every tenant's. Anyone else gets their own.", { shape: tenantName })
  tenant?: string;
}
