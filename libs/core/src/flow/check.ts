import type { FlowDocument, FlowParamDocument } from '../documents.js';
import { LIMITS } from '../limits.js';
import { nameList } from '../names.js';
import { wholeBody } from './bodies.js';
import { compileFlow, unknownNode } from './compile.js';
import { type FlowNode, type Graph, itemUsedBy, predecessors, RETURN, routesIn, successors, walk } from './graph.js';
import { describeType, fitsParam } from './params.js';
import type { Part } from './references.js';
import type { FlowProblem } from './types.js';

/** Every error of meaning that can be known before a run. The document's shape is already valid. */
export function checkFlow(document: FlowDocument, hasAgent: (name: string) => boolean): FlowProblem[] {
  const count = Object.keys(document.nodes).length;
  if (count > LIMITS.flowNodes) {
    return [{ path: 'nodes', message: `a flow may have at most ${LIMITS.flowNodes} nodes, and this has ${count}` }];
  }
  const graph = compileFlow(document);
  const problems = [
    ...graph.problems,
    ...Object.entries(document.params ?? {}).flatMap(([name, param]) => [...checkParam(`params.${name}`, param)]),
    ...[...graph.nodes.values()].flatMap((node) => [...checkNode(graph, node, hasAgent)]),
    ...checkPaths(graph),
  ];
  return [...new Map(problems.map((problem) => [`${problem.path}\n${problem.message}`, problem])).values()];
}

function* checkParam(path: string, param: FlowParamDocument): Iterable<FlowProblem> {
  const { type, min, max } = param;
  if (type !== 'int' && (min !== undefined || max !== undefined)) {
    yield { path, message: 'min and max apply only to the type "int"', warning: true };
  } else if (min !== undefined && max !== undefined && min > max) {
    yield { path: `${path}.min`, message: `min (${min}) is greater than max (${max})` };
  }
  if (param.default !== undefined && !fitsParam(param, param.default)) {
    yield { path: `${path}.default`, message: `${JSON.stringify(param.default)} is not ${describeType(param)}` };
  }
}

function* checkNode(graph: Graph, node: FlowNode, hasAgent: (name: string) => boolean): Iterable<FlowProblem> {
  const path = `nodes.${node.id}`;
  const { agent, onError, maxRetries } = node.document;
  if (node.id === RETURN || node.id === '') yield { path, message: `"${node.id}" cannot be a node's id` };
  if (!hasAgent(agent)) {
    const message = `there is no agent ${JSON.stringify(agent)}, in this flow's folder or on its own`;
    yield { path: `${path}.agent`, message };
  }
  if ((onError === 'restart') !== Boolean(maxRetries)) {
    const message = 'a step is tried again only with both "onError": "restart" and a maxRetries of 1 or more';
    yield { path: `${path}.maxRetries`, message, warning: true };
  }
  for (const part of node.input) {
    const problem = checkPart(graph, node, part);
    if (problem) yield { path: `${path}.input`, ...problem };
  }
}

function checkPart(graph: Graph, reader: FlowNode, part: Part): Omit<FlowProblem, 'path'> | undefined {
  const { params = {} } = graph.document;
  if (part.kind === 'param' && !Object.hasOwn(params, part.name)) {
    return {
      message: `there is no param ${JSON.stringify(part.name)}; the params are ${nameList(Object.keys(params))}`,
    };
  }
  if (part.kind === 'misspelt') {
    return { message: `${part.text} stays text: a node has .output, .verdict and .slots.name`, warning: true };
  }
  if (part.kind !== 'node') return undefined;
  const source = graph.nodes.get(part.node);
  if (!source) return { message: `${part.text}: ${unknownNode(graph, part.node)}` };
  const readsFromOutside = (template: FlowNode): boolean =>
    template.body !== undefined && template.body.has(source) && !wholeBody(template).has(reader);
  if (!part.all && [...graph.nodes.values()].some(readsFromOutside)) {
    return {
      message: `${part.text} is only the last item's here; $${part.node}.all gives every item's`,
      warning: true,
    };
  }
  return undefined;
}

function* checkPaths(graph: Graph): Iterable<FlowProblem> {
  const { nodes, entry, end } = graph;
  if (entry === end) return;
  const reachable = walk([entry], successors);
  const returning = walk([end], predecessors);
  const withoutItem = walk([entry], (from) => from.next.flatMap(({ to, perItem }) => (perItem ? exitsOf(to) : [to])));
  if (!returning.has(entry)) {
    yield { path: 'nodes', message: `the flow cannot return: no route from "${entry.id}" leads to "${RETURN}"` };
  }
  for (const node of nodes.values()) {
    const path = `nodes.${node.id}`;
    if (!reachable.has(node)) {
      // A faulty route may be all that cuts it off.
      if (graph.problems.length === 0) yield { path, message: 'no route leads to this node', warning: true };
      continue;
    }
    if (returning.has(entry) && !returning.has(node)) {
      yield { path: `${path}.onComplete`, message: `no route from here leads to "${RETURN}"`, warning: true };
    }
    const item = itemUsedBy(node);
    if (item && withoutItem.has(node)) {
      yield { path: `${path}.input`, message: `${item.text} has no value, as this node can run outside a fan-out` };
    }
    yield* checkOrder(graph, node);
  }
}

function exitsOf(template: FlowNode): FlowNode[] {
  const body = wholeBody(template);
  return [...body].flatMap(successors).filter((node) => !body.has(node));
}

/** A route cannot depend on a node that never runs before it. */
function* checkOrder({ nodes }: Graph, node: FlowNode): Iterable<FlowProblem> {
  for (const route of routesIn(node.route)) {
    if (route.kind === 'go') continue;
    const value = route.kind === 'switch' ? route.value : route.list;
    const source = value && nodes.get(value.node);
    if (source && source !== node && !walk([source], successors).has(node)) {
      const message = `"${source.id}" does not lead to "${node.id}", so ${value.text} may have no value yet`;
      yield { path: route.path, message, warning: true };
    }
  }
}
