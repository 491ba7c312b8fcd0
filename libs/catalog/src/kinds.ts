import type { Definition, DefinitionKind } from '#core/documents';
import { nameProblem } from './definition-name.js';
import { AgentDraft, AgentFile } from './fields/agent.js';
import { FlowDraft, FlowFile } from './fields/flow.js';
import { SkillDraft, SkillFrontMatter } from './fields/skill.js';
import { TeamDraft, TeamFile } from './fields/team.js';
import { read } from './validation/field.js';
import type { Place } from './validation/place.js';
import type { FieldsClass } from './validation/shapes.js';

interface Layout {
  /** The file that makes a folder a definition, and its fields. */
  file: string;
  fileFields: FieldsClass;
  /** A markdown file beside it, and the document's field that holds it. */
  text?: { file: string; field: string };
  hasAgents?: boolean;
  /** The whole document, as the gateway takes it. */
  draftFields: FieldsClass;
}

export const LAYOUTS: Record<DefinitionKind, Layout> = {
  agent: {
    file: 'agent.json',
    fileFields: AgentFile,
    text: { file: 'system.md', field: 'system' },
    draftFields: AgentDraft,
  },
  team: {
    file: 'team.json',
    fileFields: TeamFile,
    text: { file: 'rules.md', field: 'rules' },
    hasAgents: true,
    draftFields: TeamDraft,
  },
  flow: { file: 'flow.json', fileFields: FlowFile, hasAgents: true, draftFields: FlowDraft },
  skill: { file: 'SKILL.md', fileFields: SkillFrontMatter, draftFields: SkillDraft },
};

export const KINDS = Object.keys(LAYOUTS) as DefinitionKind[];

/** Validates the shape of a whole definition that came through the gateway. */
export function readDraft(
  kind: DefinitionKind,
  name: string,
  value: unknown,
  place: Place,
): { definition: Definition; use?: string[] } {
  const problem = nameProblem(name);
  if (problem) place.error(problem);
  const { use, ...document } = read<{ use?: string[] }>(LAYOUTS[kind].draftFields, value, place);
  return { definition: { kind, name: name.normalize(), document } as Definition, use };
}
