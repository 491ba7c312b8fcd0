import type { ParamValue } from '../documents.js';
import { entryOf } from './contracts.js';
import type { FlowNode, Graph } from './graph.js';
import type { NodeValue, Part } from './references.js';
import type { Scope, Visit } from './scope.js';

/** What one run of a flow was started with. */
export interface FlowCall {
  graph: Graph;
  task: string;
  params: Record<string, ParamValue>;
}

export const BETWEEN_BRANCHES = '\n\n';

/** One pass over the parsed input, so inserted text is never read as a reference. */
export function renderInput(call: FlowCall, node: FlowNode, scope: Scope): string {
  return node.input.map((part) => renderPart(call, part, scope)).join('');
}

/** The field that a reference names, if the visit reported it. */
export function fieldOf(visit: Visit, value: NodeValue): string | string[] | undefined {
  return value.field === 'slots' ? entryOf(visit.slots, value.slot) : visit[value.field];
}

export function latestVisit({ nodes }: Graph, value: NodeValue, scope: Scope): Visit | undefined {
  const node = nodes.get(value.node);
  return node && scope.latest(node);
}

function renderPart({ graph, task, params }: FlowCall, part: Part, scope: Scope): string {
  const { item } = scope;
  switch (part.kind) {
    case 'task':
      return task;
    case 'param':
      return String(entryOf(params, part.name) ?? '');
    case 'node':
      return renderValue(graph, part, scope);
    case 'item':
      return item?.text ?? part.text;
    case 'index':
      return item ? String(item.index + 1) : part.text;
    case 'len':
      return item ? String(item.count) : part.text;
    default:
      return part.text;
  }
}

function renderValue(graph: Graph, value: NodeValue, scope: Scope): string {
  const node = graph.nodes.get(value.node);
  const found = node && (value.all ? scope.all(node) : scope.latest(node));
  if (!found) return `(${value.node} has not run)`;
  return Array.isArray(found)
    ? found.map((visit) => renderField(visit, value)).join(BETWEEN_BRANCHES)
    : renderField(found, value);
}

function renderField(visit: Visit, value: NodeValue): string {
  const field = visit.failed ? visit.output : fieldOf(visit, value);
  if (field === undefined) return `(${value.node} gave no ${value.field === 'slots' ? value.slot : value.field})`;
  return Array.isArray(field) ? field.join('\n') : field;
}
