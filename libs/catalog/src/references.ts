import { type AgentRef, type Catalog, namesIn, parseTarget } from '#core/catalog';
import type { AgentDocument, Definition, DefinitionKind } from '#core/documents';
import { checkFlow } from '#core/flow/check';
import { listsName } from '#core/names';
import { BUILT_IN_TOOLS } from '#core/calls/policy';
import { MCP_PREFIX } from '#tools/tool-names';
import type { Finding } from './findings.js';
import { didYouMean } from './nearest.js';

/** The names that the operator's settings offer. A list that is not known is not checked. */
export interface Offered {
  tools?: string[];
  mcpServers?: string[];
}

export interface ReferenceFinding extends Finding {
  /** Set when the finding is about one of the definition's own agents. */
  agent?: string;
  /** What is missing is only not offered to the model, so the definition can run without it. */
  dispensable?: boolean;
}

/** A suggestion costs a pass over the known names, so a definition gets only a few, and none from a large catalog. */
const MOST_SUGGESTIONS = 20;
const MOST_CANDIDATES = 500;

interface Scope {
  catalog: Catalog;
  offered: Offered;
  suggest(name: string, known: () => string[]): string;
}

/** Finds the names in a definition that lead nowhere in this catalog, and the faults of a flow's graph. */
export function checkReferences(definition: Definition, catalog: Catalog, offered: Offered = {}): ReferenceFinding[] {
  if (definition.kind === 'skill') return [];
  let suggestions = 0;
  const suggest: Scope['suggest'] = (name, known) =>
    suggestions++ < MOST_SUGGESTIONS ? didYouMean(name, known()) : '';
  const scope = { catalog, offered, suggest };
  if (definition.kind === 'agent') return [...checkAgent(definition.document, scope)];

  const owner = { kind: definition.kind, name: definition.name };
  const hasAgent = (name: string): boolean => catalog.agent({ name, owner }) !== undefined;
  return [
    ...(definition.kind === 'flow' ? checkFlow(definition.document, hasAgent) : checkTeam(definition, scope)),
    ...Object.entries(definition.document.agents ?? {}).flatMap(([agent, document]) =>
      [...checkAgent(document, scope, owner)].map((finding) => ({ ...finding, agent })),
    ),
  ];
}

function* checkTeam(team: Definition<'team'>, { catalog, suggest }: Scope): Iterable<Finding> {
  const { lead, members = [], agents = {} } = team.document;
  for (const [path, names] of Object.entries({ lead: [lead], members })) {
    for (const name of names) {
      if (catalog.agent({ name, owner: team })) continue;
      const hint = suggest(name, () => [...Object.keys(agents), ...candidates(catalog, 'agent')]);
      yield { path, message: `there is no agent "${name}", in this team's folder or on its own.${hint}` };
    }
  }
}

function* checkAgent(agent: AgentDocument, scope: Scope, owner?: AgentRef['owner']): Iterable<ReferenceFinding> {
  const { catalog, offered, suggest } = scope;
  for (const entry of agent.targets ?? []) {
    const message = targetProblem(entry, scope, owner);
    if (message) yield { path: 'targets', message, dispensable: !catalog.target(entry, owner) };
  }
  for (const kind of ['flow', 'skill'] as const) {
    for (const name of namesIn(agent[`${kind}s`])) {
      if (name === '*' || catalog.get(kind, name)) continue;
      const message = `there is no ${kind} "${name}".${suggest(name, () => candidates(catalog, kind))}`;
      yield { path: `${kind}s`, message, dispensable: true };
    }
  }
  const tools = offered.tools && [...BUILT_IN_TOOLS, ...offered.tools];
  yield* unoffered('tools', namesIn(agent.tools), 'tool', tools);
  yield* unoffered('mcpServers', namesIn(agent.mcpServers), 'MCP server', offered.mcpServers);
  // Only a running server can say which tools it has.
  const approved = namesIn(agent.approve).filter((name) => !name.startsWith(MCP_PREFIX) && !name.endsWith('*'));
  yield* unoffered('approve', approved, 'tool', tools);
}

function targetProblem(entry: string, { catalog, suggest }: Scope, owner?: AgentRef['owner']): string | undefined {
  const { kind, name } = parseTarget(entry);
  const target = catalog.target(entry, owner);
  if (!target) {
    const hint = suggest(name, () => [...candidates(catalog, 'agent'), ...candidates(catalog, 'flow')]);
    return `there is no ${kind ?? 'agent or flow'} "${name}".${hint}`;
  }
  if (!kind && target.kind === 'agent' && catalog.get('flow', name)) return ambiguous(name);
  return undefined;
}

export function ambiguous(name: string): string {
  return `"${name}" is both an agent and a flow. Write "agent:${name}" or "flow:${name}".`;
}

function* unoffered(path: string, names: string[], what: string, offered?: string[]): Iterable<Finding> {
  for (const name of names) {
    if (!offered || name === '*' || listsName(offered, name)) continue;
    yield { path, message: `no one offers the ${what} "${name}".${didYouMean(name, offered)}`, warning: true };
  }
}

function candidates(catalog: Catalog, kind: DefinitionKind): string[] {
  const all = catalog.list(kind);
  return all.length > MOST_CANDIDATES ? [] : all.map(({ name }) => name);
}
