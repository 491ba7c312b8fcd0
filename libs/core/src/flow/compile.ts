import type { FlowDocument, FlowNodeDocument, ParallelRoute, Route, SwitchRoute } from '../documents.js';
import { foldName, nameList } from '../names.js';
import { assignBodies } from './bodies.js';
import { assignContracts } from './contracts.js';
import { type CompiledRoute, type Edge, type FlowNode, type Graph, remembered, RETURN } from './graph.js';
import { assignRanks } from './order.js';
import { inputParser, type NodeValue, parseValue, type Part } from './references.js';

/** Never throws on a document of the right shape: its faults are in `problems`. The document must not change later. */
export const compileFlow = remembered((document: FlowDocument): Graph => {
  const parse = inputParser(document);
  const nodes = new Map(
    Object.entries(document.nodes).map(([id, node]) => [id, newNode(id, node, parse(node.input ?? '$task'))]),
  );
  const end = newNode(RETURN, { agent: '' }, []);
  const graph: Graph = { document, nodes, entry: end, end, problems: [] };
  graph.entry = findNode(graph, document.entry, 'entry') ?? end;
  for (const node of nodes.values()) {
    node.route = new RouteCompiler(graph, node).compile(
      node.document.onComplete ?? RETURN,
      `nodes.${node.id}.onComplete`,
    );
  }
  assignRanks(graph);
  assignBodies(graph);
  assignContracts(graph);
  return graph;
});

export function unknownNode({ nodes }: Graph, id: string): string {
  return `there is no node ${JSON.stringify(id)}; the nodes are ${nameList([...nodes.keys()])}`;
}

function newNode(id: string, document: FlowNodeDocument, input: Part[]): FlowNode {
  return { id, document, input, next: [], previous: [], contract: { slots: {} }, rank: Infinity };
}

function findNode(graph: Graph, id: string, path: string): FlowNode | undefined {
  const node = graph.nodes.get(id);
  if (!node) graph.problems.push({ path, message: unknownNode(graph, id) });
  return node;
}

/** Turns one node's `onComplete` into edges. */
class RouteCompiler {
  constructor(
    private readonly graph: Graph,
    private readonly from: FlowNode,
  ) {}

  compile(route: Route, path: string): CompiledRoute {
    if (typeof route !== 'string') return 'switch' in route ? this.switchOn(route, path) : this.split(route, path);
    return { kind: 'go', edge: this.edgeTo(route === RETURN ? undefined : findNode(this.graph, route, path)) };
  }

  private switchOn(route: SwitchRoute, path: string): CompiledRoute {
    const names = Object.keys(route.cases);
    const cases = new Map<string, CompiledRoute>();
    for (const [name, target] of Object.entries(route.cases)) {
      const key = foldName(name.trim());
      if (cases.has(key))
        this.refuse(`${path}.cases.${name}`, 'another case differs from this one only in letter case');
      cases.set(key, this.compile(target, `${path}.cases.${name}`));
    }
    const fallback = route.default === undefined ? undefined : this.compile(route.default, `${path}.default`);
    if (names.length === 0 && !fallback) return this.giveUp(`${path}.cases`, 'a switch needs at least one case');
    const value = parseValue(route.switch);
    if (!value) {
      const message = `${JSON.stringify(route.switch)} must be of the form "$node.verdict" or "$node.slots.name"`;
      return this.giveUp(`${path}.switch`, message);
    }
    findNode(this.graph, value.node, `${path}.switch`);
    return { kind: 'switch', path: `${path}.switch`, value, names, cases, default: fallback };
  }

  private split({ parallel, onFail }: ParallelRoute, routePath: string): CompiledRoute {
    const path = `${routePath}.parallel`;
    const split = { kind: 'split', path, owner: this.from } as const;
    if (Array.isArray(parallel)) {
      if (parallel.length === 0) return this.giveUp(path, 'it needs at least one node');
      if (new Set(parallel).size < parallel.length) this.refuse(path, 'it lists a node twice');
      const edges = [...new Set(parallel)].map((id) => this.edgeTo(findNode(this.graph, id, path)));
      return { ...split, edges, onFail: onFail ?? 'abort' };
    }
    if (onFail && parallel.onFail && onFail !== parallel.onFail) {
      this.refuse(`${path}.onFail`, `it is "${parallel.onFail}" here, but "${onFail}" beside "parallel"`);
    }
    const template = findNode(this.graph, parallel.template, `${path}.template`);
    const list = this.listNamed(parallel.slots, `${path}.slots`);
    const edges = [this.edgeTo(template, template !== undefined)];
    return { ...split, edges, list, onFail: parallel.onFail ?? onFail ?? 'abort' };
  }

  /** A bare name is a slot of the node that fans out. */
  private listNamed(text: string, path: string): NodeValue {
    const value = parseValue(text);
    if (value?.field === 'slots') {
      findNode(this.graph, value.node, path);
      return value;
    }
    if (text.startsWith('$')) this.refuse(path, `${JSON.stringify(text)} must be a slot's name or "$node.slots.name"`);
    const node = this.from.id;
    return { kind: 'node', text: `$${node}.slots.${text}`, node, all: false, field: 'slots', slot: text };
  }

  private edgeTo(to: FlowNode = this.graph.end, perItem = false): Edge {
    const known = this.from.next.find((edge) => edge.to === to && edge.perItem === perItem);
    if (known) return known;
    const edge = { from: this.from, to, perItem };
    this.from.next.push(edge);
    to.previous.push(edge);
    return edge;
  }

  private refuse(path: string, message: string): void {
    this.graph.problems.push({ path, message });
  }

  private giveUp(path: string, message: string): CompiledRoute {
    this.refuse(path, message);
    return this.compile(RETURN, path);
  }
}
