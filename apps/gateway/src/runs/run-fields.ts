import { IsBoolean, IsInt, IsNotEmpty, IsNumber, IsPositive, IsString, Max, MaxLength, Min } from 'class-validator';
import { Field, fields } from '#catalog/validation/field';
import { mapOf, name, oneOf, scalar } from '#catalog/validation/shapes';
import type { Budget, Delivery, Mode } from '#core/api/common';
import type { Reply, StartRun } from '#core/api/runs';
import { DELIVERIES } from '#core/calls/arguments';
import type { ParamValue } from '#core/documents';
import { DEFAULT_BUDGET_TURNS, LIMITS } from '#core/limits';
import { numeral } from '../http/requests.js';

/** Redis's scripts keep 14 digits. */
const LARGEST_COUNT = 1e13;
const LONGEST_BUDGET_SECONDS = 10 * 365 * 86_400;
const LONGEST_WAIT_SECONDS = 86_400;

export class BudgetFields implements Budget {
  @Field(`The most model calls, over all sessions of a run. A run that names none has ${DEFAULT_BUDGET_TURNS}.`)
  @Max(LARGEST_COUNT)
  @Min(1)
  @IsInt()
  turns?: number;

  @Field('No model call starts once a run has used this many tokens.')
  @Max(LARGEST_COUNT)
  @Min(1)
  @IsInt()
  tokens?: number;

  @Field('A run is stopped after this long.')
  @Max(LONGEST_BUDGET_SECONDS)
  @IsPositive()
  @IsNumber()
  seconds?: number;
}

export class StartRunFields implements StartRun {
  @Field('The message. It reaches the model as it is.', { required: true })
  @IsNotEmpty()
  @IsString()
  input!: string;

  @Field('Starts a new conversation with this agent.', { shape: name })
  agent?: string;

  @Field('Goes on with this session.', { shape: name })
  session?: string;

  @Field("Sends the message to a team's lead, or to team/agent.", { shape: name })
  to?: string;

  @Field('Runs this flow.', { shape: name })
  flow?: string;

  @Field("The flow's params.", { shape: mapOf(scalar) })
  params?: Record<string, ParamValue>;

  @Field('`debug` uses the drafts, and needs the role editor.', {
    shape: oneOf('release', 'debug'),
    default: 'release',
  })
  mode?: Mode;

  @Field('Each space has its own instance of every team.', { shape: name })
  @MaxLength(LIMITS.nameLength)
  space?: string;

  @Field('How a busy session gets the message. `ask` needs `to`.', {
    shape: oneOf(...DELIVERIES),
    default: 'immediate',
  })
  delivery?: Delivery;

  @Field('What the whole run may use.', { shape: fields(() => BudgetFields) })
  budget?: Budget;
}

export class WaitFields {
  @Field('Holds the reply until the run ends or needs the user, for at most this many seconds.', {
    shape: numeral('number', 0, LONGEST_WAIT_SECONDS),
  })
  wait?: number;
}

export class ReplyFields implements Reply {
  @Field('For a question.')
  @IsString()
  answer?: string;

  @Field('For an approval.')
  @IsBoolean()
  approved?: boolean;

  @Field('Why the call is not approved. The model reads it.')
  @IsString()
  reason?: string;
}
