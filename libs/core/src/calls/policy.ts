// Which built-in tools a session has.
import { type Agent, isRoot, namesIn } from '../catalog.js';
import { foldName, listsName } from '../names.js';
import type { AgentRole, AgentSession } from '../sessions.js';

/** In the order in which they are offered. */
export const BUILT_IN_TOOLS = [
  'delegate',
  'Delegate',
  'SubTask',
  'Mail',
  'FlowTrigger',
  'Cancel',
  'Memory',
  'AskUser',
  'Skill',
  'ReadResult',
  'FlowReport',
] as const;
export type BuiltInTool = (typeof BUILT_IN_TOOLS)[number];

export interface Abilities {
  hasTargets: boolean;
  hasSkills: boolean;
  hasOutsideTools: boolean;
}

export function builtInToolsOf(role: AgentRole, agent: Agent, abilities: Abilities): BuiltInTool[] {
  const lists = (tool: string): boolean => listsName(namesIn(agent.document.tools), tool);
  const isMember = role === 'member';
  const leads = role === 'conversation' || isMember;
  const isRootConversation = role === 'conversation' && isRoot(agent);
  const mayMail = role === 'conversation' || role === 'background';
  const triggers = namesIn(agent.document.flows).length > 0 && !['blocking', 'step', 'ask'].includes(role);

  const has: Partial<Record<BuiltInTool, boolean>> = {
    delegate: leads && !isRootConversation && abilities.hasTargets,
    Delegate: isRootConversation,
    SubTask: isMember,
    Mail: isMember || role === 'persistent' || (mayMail && (isRoot(agent) || lists('Mail'))),
    FlowTrigger: triggers,
    Cancel: isRootConversation || isMember || triggers,
    Memory: isMember,
    AskUser: leads && lists('AskUser'),
    Skill: abilities.hasSkills,
  };
  // Offered from the start wherever a result can come, because the list must not change when one is cut.
  has.ReadResult = abilities.hasOutsideTools || Object.values(has).includes(true);
  has.FlowReport = role === 'step';
  return BUILT_IN_TOOLS.filter((tool) => has[tool]);
}

export function mayWaitForUser(session: AgentSession): boolean {
  return session.role === 'conversation' || session.role === 'member' || session.mayWaitForUser === true;
}

/** `*` does not cover the tools that only read, ask or report. */
export function needsApproval({ document }: Agent, tool: string): boolean {
  const listed = namesIn(document.approve);
  const isHarmless = ['AskUser', 'Skill', 'ReadResult', 'FlowReport', 'Cancel'].includes(tool);
  return listed.some((entry) => !(isHarmless && entry === '*') && coversTool(entry, tool));
}

/** An entry of `approve` is a tool's name, the start of names and then `*`, or `mcp__<server>` for all of its tools. */
export function coversTool(entry: string, tool: string): boolean {
  const [wanted, name] = [foldName(entry), foldName(tool)];
  if (wanted.endsWith('*')) return name.startsWith(wanted.slice(0, -1));
  return name === wanted || (wanted.startsWith('mcp__') && name.startsWith(`${wanted}__`));
}
