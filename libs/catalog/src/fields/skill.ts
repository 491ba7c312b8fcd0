import type { SkillDocument } from '#core/documents';
import { Field } from '../validation/field.js';
import { text } from '../validation/shapes.js';
import { markdown } from './common.js';

export class SkillFrontMatter {
  @Field("Only a label: the folder's name is the identity.", { shape: text })
  name?: string;

  @Field("What the skill is for. This is in its agents' prompts.", { shape: text, required: true })
  description!: string;
}

export class SkillDraft extends SkillFrontMatter implements SkillDocument {
  @Field('What the Skill tool returns.', { shape: markdown })
  body?: string;
}
