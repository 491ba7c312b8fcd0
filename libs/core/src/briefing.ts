import { builtInToolSpec } from './calls/descriptions.js';
import { type BuiltInTool, builtInToolsOf } from './calls/policy.js';
import { type Reach, reachOf } from './calls/reach.js';
import type { Agent, Catalog } from './catalog.js';
import type { ToolSpec } from './chat.js';
import { tokensIn } from './context/tokens.js';
import { reportTool } from './flow/report.js';
import type { OutsideTool } from './outside-tool.js';
import { systemPrompt } from './prompt.js';
import { type AgentSession, teamOf } from './sessions.js';

/** What a session's model is told, and what it may call. */
export interface Briefing {
  system: string;
  tools: ToolSpec[];
  tokens: number;
  /** For a fork, fewer than it is offered. */
  allowed: ReadonlySet<BuiltInTool>;
  outside: ReadonlyMap<string, OutsideTool>;
  reach: Reach;
}

const READ_ONLY_TOOLS: BuiltInTool[] = ['Memory', 'Skill', 'ReadResult'];

function compose(catalog: Catalog, session: AgentSession, agent: Agent, outside: readonly OutsideTool[]): Briefing {
  const face = session.face ?? session.role;
  const reach = reachOf(catalog, agent, face === 'conversation');
  const abilities = {
    hasTargets: reach.targets.size > 0,
    hasSkills: reach.skills.length > 0,
    hasOutsideTools: outside.length > 0,
  };
  const offered = builtInToolsOf(face, agent, abilities);
  const own =
    session.role === 'ask' ? READ_ONLY_TOOLS : [...builtInToolsOf(session.role, agent, abilities), 'ReadResult'];
  const tools = [
    ...offered.map((name) =>
      name === 'FlowReport' ? reportTool(session.contract ?? { slots: {} }) : builtInToolSpec(name, reach),
    ),
    ...outside.map(({ name, description, parameters }): ToolSpec => ({
      type: 'function',
      function: { name, description, parameters },
    })),
  ];
  const teamName = teamOf(session);
  const team = teamName === undefined ? undefined : catalog.get('team', teamName);
  const system = systemPrompt({ catalog, agent, team, skills: reach.skills, tools: offered });
  return {
    system,
    tools,
    tokens: tokensIn(system) + tokensIn(JSON.stringify(tools)),
    allowed: new Set(offered.filter((name) => own.includes(name))),
    outside: new Map(outside.map((tool) => [tool.name, tool])),
    reach,
  };
}

const composed = new WeakMap<Catalog, Map<string, { outside: readonly OutsideTool[]; briefing: Briefing }>>();

/** Composed once for each catalog and kind of session, so a turn costs the same however large the catalog is. */
export function briefingOf(
  catalog: Catalog,
  session: AgentSession,
  agent: Agent,
  outside: readonly OutsideTool[],
): Briefing {
  let known = composed.get(catalog);
  if (!known) composed.set(catalog, (known = new Map()));
  const key = JSON.stringify([session.role, session.face, session.agent, session.contract]);
  let entry = known.get(key);
  if (entry?.outside !== outside)
    known.set(key, (entry = { outside, briefing: compose(catalog, session, agent, outside) }));
  return entry.briefing;
}
