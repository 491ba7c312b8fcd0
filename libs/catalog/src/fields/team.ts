import { IsBoolean } from 'class-validator';
import type { AgentDocument, TeamDocument } from '#core/documents';
import { Field } from '../validation/field.js';
import { name, text } from '../validation/shapes.js';
import { ownAgents } from './agent.js';
import { CommonFields, markdown, names } from './common.js';

export class TeamFile extends CommonFields {
  @Field('What the team does.', { shape: text })
  description?: string;

  @Field('The agent that gets mail sent to the team.', { shape: name, required: true })
  lead!: string;

  @Field('The other agents of the team.', { shape: names })
  members?: string[];

  @Field('Whether everyone who may use the team gets the same members and memory.', { default: false })
  @IsBoolean()
  shared?: boolean;
}

export class TeamDraft extends TeamFile implements TeamDocument {
  @Field("What every member's prompt holds: rules.md.", { shape: markdown })
  rules?: string;

  @Field("The team's own agents, by name.", { shape: ownAgents })
  agents?: Record<string, AgentDocument>;
}
