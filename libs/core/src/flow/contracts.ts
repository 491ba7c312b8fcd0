import type { SlotType } from '../documents.js';
import { foldName } from '../names.js';
import { type FlowNode, type Graph, routesIn, type SwitchOn, valuesReadBy } from './graph.js';
import type { NodeValue } from './references.js';
import type { Choice } from './types.js';

/** Works out what each node has to report, from what it declares and from what the rest of the flow reads of it. */
export function assignContracts(graph: Graph): void {
  const nodes = [...graph.nodes.values()];
  for (const node of nodes) node.contract.slots = { ...node.document.outputs };
  for (const route of nodes.flatMap((node) => routesIn(node.route))) {
    if (route.kind === 'switch') addChoice(graph, route);
    if (route.kind === 'split' && route.list) needSlot(graph, route.list, 'array', `${route.path}.slots`);
  }
  for (const value of nodes.flatMap(valuesReadBy)) {
    const source = graph.nodes.get(value.node);
    if (source && value.field === 'slots') declare(source, value.slot, 'any');
  }
}

/** A record's own entry: names come from users, and may be `constructor` or `__proto__`. */
export function entryOf<T>(record: Record<string, T> | undefined, name: string): T | undefined {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}

function declare({ contract }: FlowNode, slot: string, type: SlotType | 'any'): void {
  if (!Object.hasOwn(contract.slots, slot)) contract.slots = { ...contract.slots, [slot]: type };
}

function needSlot(graph: Graph, value: NodeValue, type: SlotType, path: string): void {
  const source = graph.nodes.get(value.node);
  if (!source || value.field !== 'slots') return;
  declare(source, value.slot, type);
  const declared = source.contract.slots[value.slot];
  if (declared !== type) {
    graph.problems.push({ path, message: `${value.text} must be of type "${type}" here, but it is "${declared}"` });
  }
}

function addChoice(graph: Graph, route: SwitchOn): void {
  const { value } = route;
  const contract = graph.nodes.get(value.node)?.contract;
  if (!contract) return;
  if (value.field === 'slots') {
    needSlot(graph, value, 'string', route.path);
    contract.choices = { ...contract.choices, [value.slot]: widen(entryOf(contract.choices, value.slot), route) };
  } else {
    contract.verdict = widen(contract.verdict, route);
  }
}

/** Several switches may read one value. */
function widen(choice: Choice = { cases: [], hasDefault: true }, route: SwitchOn): Choice {
  const byKey = new Map([...choice.cases, ...route.names].map((name) => [foldName(name), name]));
  return { cases: [...byKey.values()], hasDefault: choice.hasDefault && route.default !== undefined };
}
