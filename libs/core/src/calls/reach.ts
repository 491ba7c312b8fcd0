// What an agent can hand work to, in one catalog.
import { type Agent, type Catalog, definitionKey, isRoot, namesIn, type Target } from '../catalog.js';
import type { Definition, NameList } from '../documents.js';
import { foldName } from '../names.js';

export interface OfferedTarget {
  /** What the model calls it: its name, with its kind if an agent and a flow share that. */
  label: string;
  target: Target;
}

export interface Reach {
  /** By folded label. */
  targets: Map<string, OfferedTarget>;
  flows: Definition<'flow'>[];
  skills: Definition<'skill'>[];
}

function listed<K extends 'flow' | 'skill'>(catalog: Catalog, kind: K, list: NameList | undefined): Definition<K>[] {
  const names = namesIn(list);
  if (names.includes('*')) return catalog.list(kind);
  return [...new Set(names.flatMap((name) => catalog.get(kind, name) ?? []))];
}

function targetsOf(catalog: Catalog, agent: Agent, delegatesAsRoot: boolean): Target[] {
  const entries = agent.document.targets ?? [];
  if (!delegatesAsRoot) return entries.flatMap((entry) => catalog.target(entry, agent.ref.owner) ?? []);
  const standalone = entries.length > 0 ? entries : catalog.list('agent').map(({ name }) => `agent:${name}`);
  return standalone.flatMap((entry) => catalog.target(entry) ?? []);
}

export function reachOf(catalog: Catalog, agent: Agent, isConversation: boolean): Reach {
  const targets = targetsOf(catalog, agent, isConversation && isRoot(agent));
  const keys = new Set(targets.map(definitionKey));
  const offered = targets.map((target): [string, OfferedTarget] => {
    const hasTwin = keys.has(definitionKey({ kind: target.kind === 'agent' ? 'flow' : 'agent', name: target.name }));
    const label = hasTwin ? `${target.kind}:${target.name}` : target.name;
    return [foldName(label), { label, target }];
  });
  return {
    targets: new Map(offered),
    flows: listed(catalog, 'flow', agent.document.flows),
    skills: listed(catalog, 'skill', agent.document.skills),
  };
}
