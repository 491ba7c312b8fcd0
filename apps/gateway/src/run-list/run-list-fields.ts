import { Field } from '#catalog/validation/field';
import { name, oneOf } from '#catalog/validation/shapes';
import type { RunQuery, RunStatus } from '#core/api/runs';
import { TenantFilter, userName } from '../http/names.js';
import { numeral } from '../http/requests.js';

export class RunFilter extends TenantFilter implements RunQuery {
  @Field("Only this user's. Without the role admin, a caller only ever sees their own.", { shape: userName })
  user?: string;

  @Field('Only runs in this state.', { shape: oneOf('running', 'waiting', 'completed', 'failed', 'cancelled') })
  status?: RunStatus;

  @Field('Only runs with this `target`, in any letter case.', { shape: name })
  target?: string;

  @Field('Only open runs that have made no progress for this many seconds.', { shape: numeral('number', 0, 1e9) })
  idleFor?: number;

  @Field('Newest first, or most tokens first.', { shape: oneOf('age', 'tokens'), default: 'age' })
  sort?: RunQuery['sort'];
}
