import type { AgentDocument, Definition, DefinitionKind, NameList } from './documents.js';
import { foldName, sameName } from './names.js';

export interface Named<K extends DefinitionKind = DefinitionKind> {
  kind: K;
  name: string;
}

/** Where an agent's definition is: on its own, or in the folder of a team or flow. */
export interface AgentRef {
  name: string;
  owner?: Named<'team' | 'flow'>;
}

export interface Agent {
  ref: AgentRef;
  document: AgentDocument;
}

export type Target = { kind: 'agent'; name: string; agent: Agent } | Definition<'flow'>;

/** Identifies a definition within a tenant's catalog and permissions. */
export function definitionKey({ kind, name }: Named): string {
  return `${kind}:${foldName(name)}`;
}

export function namesIn(list: NameList | undefined): string[] {
  return list === '*' ? ['*'] : (list ?? []);
}

export function isRoot({ ref, document }: Agent): boolean {
  return document.root ?? sameName(ref.name, 'Nebula');
}

/** Splits an entry of `targets`, which may say `agent:x` or `flow:x`. */
export function parseTarget(entry: string): { kind?: 'agent' | 'flow'; name: string } {
  const [, kind, name] = /^(agent|flow):(.+)$/s.exec(entry) ?? [];
  return name === undefined ? { name: entry } : { kind: kind as 'agent' | 'flow', name };
}

const ownAgentIndexes = new WeakMap<object, Map<string, [string, AgentDocument]>>();

function byFoldedName(agents: Record<string, AgentDocument>): Map<string, [string, AgentDocument]> {
  let index = ownAgentIndexes.get(agents);
  if (!index) {
    index = new Map(Object.entries(agents).map((entry) => [foldName(entry[0]), entry]));
    ownAgentIndexes.set(agents, index);
  }
  return index;
}

/** The definitions that a run sees. It never changes, so what is derived from it may be cached by its identity. */
export class Catalog {
  private readonly byKey = new Map<string, Definition>();
  private readonly byKind = new Map<DefinitionKind, Definition[]>();

  constructor(definitions: Iterable<Definition>) {
    for (const definition of definitions) this.byKey.set(definitionKey(definition), definition);
  }

  get<K extends DefinitionKind>(kind: K, name: string): Definition<K> | undefined {
    return this.byKey.get(definitionKey({ kind, name })) as Definition<K> | undefined;
  }

  /** Sorted by name, the same on every machine, because prompts are built from it. */
  list<K extends DefinitionKind>(kind: K): Definition<K>[] {
    let listed = this.byKind.get(kind);
    if (!listed) {
      listed = [...this.byKey]
        .filter(([, definition]) => definition.kind === kind)
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(([, definition]) => definition);
      this.byKind.set(kind, listed);
    }
    return listed as Definition<K>[];
  }

  /** Looks in the owner's own folder first, then among the standalone agents. */
  agent({ name, owner }: AgentRef): Agent | undefined {
    const agents = owner && this.get(owner.kind, owner.name)?.document.agents;
    const own = agents && byFoldedName(agents).get(foldName(name));
    if (own) return { ref: { name: own[0], owner }, document: own[1] };
    const standalone = this.get('agent', name);
    return standalone && { ref: { name: standalone.name }, document: standalone.document };
  }

  /** What an entry of an agent's `targets` means, if it is in this catalog. */
  target(entry: string, owner?: AgentRef['owner']): Target | undefined {
    const { kind, name } = parseTarget(entry);
    const agent = kind === 'flow' ? undefined : this.agent({ name, owner });
    if (agent) return { kind: 'agent', name: agent.ref.name, agent };
    return kind === 'agent' ? undefined : this.get('flow', name);
  }

  /** The lead first, and each member once. */
  members({ name, document }: Definition<'team'>): Agent[] {
    const listed = new Map([document.lead, ...(document.members ?? [])].map((member) => [foldName(member), member]));
    return [...listed.values()].flatMap((member) => this.agent({ name: member, owner: { kind: 'team', name } }) ?? []);
  }
}
