import { Field } from '#catalog/validation/field';
import { name, oneOf } from '#catalog/validation/shapes';
import type { Mode } from '#core/api/common';
import type { MailQuery, SessionQuery } from '#core/api/sessions';
import { tenantName, userName } from '../http/names.js';
import { PageFields } from '../http/requests.js';

export class SessionFilter extends PageFields implements SessionQuery {
  @Field("The caller's own, unless the operator names another.", { shape: tenantName })
  tenant?: string;

  @Field('The caller, unless an admin names another user.', { shape: userName })
  user?: string;

  @Field('Only sessions of this kind.', { shape: oneOf('conversation', 'member', 'worker') })
  kind?: SessionQuery['kind'];

  @Field("Only this agent's.", { shape: name })
  agent?: string;

  @Field('Only members of this team.', { shape: name })
  team?: string;

  @Field('Only those in this mode.', { shape: oneOf('release', 'debug') })
  mode?: Mode;

  @Field('Only those in this space.', { shape: name })
  space?: string;
}

export class MailFilter extends PageFields implements MailQuery {
  @Field('Only mail in this state.', { shape: oneOf('waiting', 'read', 'withdrawn') })
  status?: MailQuery['status'];
}
