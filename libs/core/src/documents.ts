// Definitions as people write them, in files and through the gateway. Defaults are applied where they are used.

export type DefinitionKind = 'agent' | 'team' | 'flow' | 'skill';

/** Names, in which `*` stands for all. */
export type NameList = string[] | '*';

/** Who may do something: `*`, `user:x` or `role:y`. */
export type Audience = string[] | '*';

interface Described {
  /** Only a label: the folder's name, or the name in the route, is the identity. */
  name?: string;
  displayName?: string;
  description?: string;
  useWhen?: string;
}

/** agent.json, with system.md as `system`. */
export interface AgentDocument extends Described {
  description: string;
  system?: string;
  model?: string | { preferred: string; fallbacks?: string[] };
  root?: boolean;
  targets?: string[];
  delegateTimeoutSeconds?: number;
  flows?: NameList;
  tools?: NameList;
  mcpServers?: NameList;
  skills?: NameList;
  approve?: NameList;
  approvers?: Audience;
}

/** team.json, with rules.md as `rules` and the team's own agents by name. */
export interface TeamDocument extends Described {
  lead: string;
  members?: string[];
  shared?: boolean;
  rules?: string;
  agents?: Record<string, AgentDocument>;
}

export type OnFail = 'abort' | 'collect';
export type SlotType = 'array' | 'string';
export type ParamValue = string | number | boolean;

export interface SwitchRoute {
  switch: string;
  cases: Record<string, Route>;
  default?: Route;
}

export interface ParallelRoute {
  parallel: string[] | { slots: string; template: string; onFail?: OnFail };
  onFail?: OnFail;
}

/** A string is a node's id, or `$return`. */
export type Route = string | SwitchRoute | ParallelRoute;

export interface FlowNodeDocument {
  agent: string;
  input?: string;
  outputs?: Record<string, SlotType>;
  onError?: 'stop' | 'resume' | 'restart';
  maxRetries?: number;
  onComplete?: Route;
}

export interface FlowParamDocument {
  type: 'int' | 'string' | 'bool';
  description?: string;
  default?: ParamValue;
  min?: number;
  max?: number;
}

/** flow.json, with the flow's own agents by name. */
export interface FlowDocument extends Described {
  entry: string;
  maxLoop?: number;
  maxFanout?: number;
  params?: Record<string, FlowParamDocument>;
  nodes: Record<string, FlowNodeDocument>;
  agents?: Record<string, AgentDocument>;
}

/** SKILL.md: its front matter, and the rest as `body`. */
export interface SkillDocument {
  name?: string;
  description: string;
  body?: string;
}

export interface Documents {
  agent: AgentDocument;
  team: TeamDocument;
  flow: FlowDocument;
  skill: SkillDocument;
}

/** One entry of a catalog. It never holds `use`: permissions are live, and are kept apart. */
export type Definition<K extends DefinitionKind = DefinitionKind> = {
  [Kind in K]: { kind: Kind; name: string; document: Documents[Kind] };
}[K];
