import type { FlowDocument, FlowNodeDocument, OnFail } from '../documents.js';
import type { NodeValue, Part } from './references.js';
import type { FlowProblem, StepContract } from './types.js';

export const RETURN = '$return';

/** A flow's document in the form that checking and running need. One is shared by all runs of the flow. */
export interface Graph {
  document: FlowDocument;
  /** Without `end`. */
  nodes: Map<string, FlowNode>;
  entry: FlowNode;
  /** Stands for `$return`. */
  end: FlowNode;
  /** What was wrong with the routes. A faulty route leads to `end`, so that one mistake is reported once. */
  problems: FlowProblem[];
}

export interface FlowNode {
  id: string;
  document: FlowNodeDocument;
  input: Part[];
  route?: CompiledRoute;
  next: Edge[];
  previous: Edge[];
  contract: StepContract;
  /** Its place in the order of the flow: only an edge that closes a loop leads to the same or a lower rank. */
  rank: number;
  /** For a template, the nodes that run once for each item, itself included. */
  body?: Set<FlowNode>;
}

export interface Edge {
  from: FlowNode;
  to: FlowNode;
  /** Whether it starts one instance of `to` for each item of a list. */
  perItem: boolean;
}

export interface SwitchOn {
  kind: 'switch';
  path: string;
  value: NodeValue;
  /** The keys as they were written. */
  names: string[];
  /** By folded key. */
  cases: Map<string, CompiledRoute>;
  default?: CompiledRoute;
}

export interface Split {
  kind: 'split';
  path: string;
  owner: FlowNode;
  edges: Edge[];
  onFail: OnFail;
  /** The slot to fan out over. Then the only edge leads to the template. */
  list?: NodeValue;
}

export type CompiledRoute = { kind: 'go'; edge: Edge } | SwitchOn | Split;

/** A route and all the routes inside it. */
export function routesIn(route: CompiledRoute | undefined): CompiledRoute[] {
  if (route?.kind !== 'switch') return route ? [route] : [];
  return [route, ...[...route.cases.values(), route.default].flatMap(routesIn)];
}

export function valuesReadBy(node: FlowNode): NodeValue[] {
  return node.input.filter((part) => part.kind === 'node');
}

export function itemUsedBy(node: FlowNode): Part | undefined {
  return node.input.find(({ kind }) => kind === 'item' || kind === 'index' || kind === 'len');
}

export function closesLoop({ from, to }: Edge): boolean {
  return to.rank <= from.rank;
}

export function successors(node: FlowNode): FlowNode[] {
  return node.next.map((edge) => edge.to);
}

export function predecessors(node: FlowNode): FlowNode[] {
  return node.previous.map((edge) => edge.from);
}

/** The starts and all that `next` leads to from them, nearest first. */
export function walk<T>(starts: Iterable<T>, next: (from: T) => Iterable<T>): Set<T> {
  const found = new Set(starts);
  for (const from of found) for (const to of next(from)) found.add(to);
  return found;
}

/** Works a fact about part of a graph out on first use, and keeps it as long as the graph lives. */
export function remembered<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

/** A node and all that it reaches without going round a loop. */
export const ahead = remembered((node: FlowNode) =>
  walk([node], (from) => from.next.filter((edge) => !closesLoop(edge)).map((edge) => edge.to)),
);
