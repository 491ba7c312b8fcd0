import { Field } from '#catalog/validation/field';
import { name, oneOf, text } from '#catalog/validation/shapes';
import type { Mode } from '#core/api/common';
import type { SpaceQuery } from '#core/api/sessions';
import { userName } from '../http/names.js';
import { PageFields } from '../http/requests.js';

const USER = [
  'The caller, unless an admin names another user. A shared team has one memory for all.',
  { shape: userName },
] as const;
const MODE = ['`debug` needs the role editor.', { shape: oneOf('release', 'debug'), default: 'release' }] as const;
const SPACE = ['The `space` of the runs that use it.', { shape: name }] as const;

export class SpaceFields implements SpaceQuery {
  @Field(...USER) user?: string;
  @Field(...MODE) mode?: Mode;
  @Field(...SPACE) space?: string;
}

export class SpacePageFields extends PageFields implements SpaceQuery {
  @Field(...USER) user?: string;
  @Field(...MODE) mode?: Mode;
  @Field(...SPACE) space?: string;
}

export class MemoryValueFields {
  @Field('Any text, of at most 1 MiB.', { shape: text, required: true })
  value!: string;
}
