import { normalUse } from '../state.js';
import { Field } from '../validation/field.js';
import { either, listOf, name, oneOf, refined, text, textLike } from '../validation/shapes.js';

export const names = listOf(name, 'a list of names');
export const namesOrAll = either(names, oneOf('*'));

const principal = refined<string>(textLike(/^(\*|(user|role):.*\S)$/s, '"*", "user:NAME" or "role:NAME"'), (given) =>
  given.replace(/:\s*/, ':'),
);
export const audience = refined<string | string[]>(either(principal, listOf(principal, 'a list of those')), (given) =>
  normalUse([given].flat()),
);

/** The same text gives the same prompt however it was saved, and survives being written to a file. */
export const markdown = refined<string>(text, (value, place) => {
  if (value.includes('\0')) place.error('may not hold the NUL character.');
  const clean = value.toWellFormed().replace(/\r\n?/g, '\n');
  return clean.trim() === '' ? undefined : clean.replace(/^[\uFEFF\n]+/, '');
});

/** What agents, teams and flows have in common. */
export class CommonFields {
  @Field("Only a label: the folder's name is the identity.", { shape: text })
  name?: string;

  @Field('The name that people and callers see.', { shape: text })
  displayName?: string;

  @Field('Tells callers when to choose this.', { shape: text })
  useWhen?: string;

  @Field('Who may use this. Only an admin may change it.', { shape: audience, default: '*' })
  use?: string[];
}
