import { IsBoolean, IsPositive, Max } from 'class-validator';
import type { AgentDocument, NameList } from '#core/documents';
import { foldName } from '#core/names';
import { nameProblem } from '../definition-name.js';
import { Field, fields } from '../validation/field.js';
import type { Place } from '../validation/place.js';
import { either, mapOf, name, refined, text } from '../validation/shapes.js';
import { audience, CommonFields, markdown, names, namesOrAll } from './common.js';
import { MOST_SECONDS } from './settings.js';

export class ModelChoice {
  @Field('The model to try first. Without it, that is the first of the fallbacks.', { shape: name })
  preferred?: string;

  @Field('The models to try, in order, when it fails.', { shape: names })
  fallbacks?: string[];
}

const modelChoice = refined<ModelChoice>(
  fields(() => ModelChoice),
  (choice) => {
    if (choice.preferred !== undefined) return choice;
    const [preferred, ...fallbacks] = choice.fallbacks ?? [];
    return preferred && { preferred, fallbacks };
  },
);

export class AgentFile extends CommonFields {
  @Field('What the agent does. Callers see this.', { shape: text, required: true })
  description!: string;

  @Field('Defaults to BATON_MODEL.', { shape: either(name, modelChoice) })
  model?: AgentDocument['model'];

  @Field('A root agent has Delegate and Mail. Defaults to true only for the name Nebula.')
  @IsBoolean()
  root?: boolean;

  @Field('The agents and flows that it may delegate to. Write agent:x or flow:x where a name is both.', {
    shape: names,
  })
  targets?: string[];

  @Field('How long a blocking delegation may take.', { default: 300 })
  @Max(MOST_SECONDS)
  @IsPositive()
  delegateTimeoutSeconds?: number;

  @Field('The flows that it may trigger.', { shape: namesOrAll })
  flows?: NameList;

  @Field('Mail, AskUser, and tools from modules.', { shape: namesOrAll })
  tools?: NameList;

  @Field('The MCP servers whose tools it has.', { shape: namesOrAll })
  mcpServers?: NameList;

  @Field('The skills that it may read.', { shape: namesOrAll })
  skills?: NameList;

  @Field('The tools that need approval at each call.', { shape: namesOrAll })
  approve?: NameList;

  @Field("Who may give that approval. Defaults to the run's user.", { shape: audience })
  approvers?: string[];
}

export class AgentDraft extends AgentFile implements AgentDocument {
  @Field('The system prompt: system.md.', { shape: markdown })
  system?: string;
}

/** An agent of a team or flow falls under its owner's permission. */
export function withoutUse({ use, ...document }: AgentDraft, place: Place): AgentDocument {
  if (use) place.at('use').warn('is ignored: set "use" on the team or flow that this agent belongs to.');
  return document;
}

/** No agents is no field, so that a document reads the same from files and from the gateway. */
export function byName(agents: [string, AgentDocument][]): Record<string, AgentDocument> | undefined {
  return agents.length === 0 ? undefined : Object.fromEntries(agents);
}

export const ownAgents = refined<Record<string, AgentDraft>>(mapOf(fields(() => AgentDraft)), (agents, place) => {
  const seen = new Map<string, string>();
  return byName(
    Object.entries(agents).map(([given, agent]) => {
      const problem = nameProblem(given) ?? collision(given, seen);
      if (problem) place.at(given).error(problem);
      return [given.normalize(), withoutUse(agent, place.at(given))];
    }),
  );
});

/** Adds the name to those seen, and says so if one of them is the same name. */
export function collision(given: string, seen: Map<string, string>): string | undefined {
  const other = seen.get(foldName(given));
  seen.set(foldName(given), other ?? given);
  return other && `"${given}" and "${other}" are the same name: letter case and Unicode form do not count.`;
}
