import { IsPositive, Max } from 'class-validator';
import { Field } from '#catalog/validation/field';
import { listOf, refined } from '#catalog/validation/shapes';
import type { NewKey } from '#core/api/admin';
import { roleName, tenantName, userName } from '../http/names.js';
import { PageFields } from '../http/requests.js';

const MOST_ROLES = 100;
const CENTURY_SECONDS = 100 * 365 * 24 * 3600;

const roleNames = refined<string[]>(listOf(roleName), (roles, place) => {
  if (roles.length > MOST_ROLES) place.error(`may have at most ${MOST_ROLES} items.`);
  return [...new Set(roles)];
});

export class NewKeyFields implements NewKey {
  @Field("The caller's own, unless the operator names another. It is made if it is new.", { shape: tenantName })
  tenant?: string;

  @Field('Whose key it is.', { shape: userName, required: true })
  user!: string;

  @Field('"editor", "admin", "service", and any of your own for permissions.', { shape: roleNames })
  roles?: string[];

  @Field('Seconds until it stops working. Without this, it never does.')
  @Max(CENTURY_SECONDS)
  @IsPositive()
  expiresIn?: number;
}

export class KeyQuery extends PageFields {
  @Field("The caller's own, unless the operator names another.", { shape: tenantName })
  tenant?: string;
}
