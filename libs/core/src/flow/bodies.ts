import {
  ahead,
  type FlowNode,
  type Graph,
  itemUsedBy,
  predecessors,
  remembered,
  successors,
  valuesReadBy,
  walk,
} from './graph.js';

/**
 * Decides how far the instances of each template go before they meet. They meet at the next node, unless that node
 * plainly works on one item: it is read with `.all`, or it leads back into the instance, or it reads the item or the
 * instance's own values on the way to a node that gathers them.
 */
export function assignBodies(graph: Graph): void {
  const nodes = [...graph.nodes.values()];
  const templates = nodes.filter((node) => node.previous.some((edge) => edge.perItem));
  const gathered = new Set(nodes.flatMap((node) => sourcesOf(graph, node, true)));
  // A node belongs to the nearest template before it, so later templates choose first.
  const taken = new Set(templates);
  for (const template of templates.sort((a, b) => b.rank - a.rank)) {
    taken.delete(template);
    template.body = bodyOf(graph, template, gathered, taken);
    for (const node of template.body) taken.add(node);
  }
}

/** A template's body with the bodies of the fan-outs inside it. */
export const wholeBody = remembered((template: FlowNode) =>
  walk(template.body ?? [], (node) => node.next.flatMap(({ to, perItem }) => (perItem ? [...(to.body ?? [])] : []))),
);

function sourcesOf({ nodes }: Graph, reader: FlowNode, all: boolean): FlowNode[] {
  return valuesReadBy(reader).flatMap((value) => (value.all === all ? (nodes.get(value.node) ?? []) : []));
}

function bodyOf(graph: Graph, template: FlowNode, gathered: Set<FlowNode>, taken: Set<FlowNode>): Set<FlowNode> {
  const owners = new Set(template.previous.filter((edge) => edge.perItem).map((edge) => edge.from));
  const gathers = (node: FlowNode): boolean =>
    sourcesOf(graph, node, true).some(
      (source) => source !== node && !taken.has(source) && ahead(template).has(source) && ahead(source).has(node),
    );
  const candidates = walk([template], (from) =>
    successors(from).filter((node) => node !== graph.end && !owners.has(node) && !gathers(node)),
  );

  const body = new Set<FlowNode>();
  const include = (node: FlowNode): void => {
    const leadingThere = walk([node], (to) => predecessors(to).filter((n) => candidates.has(n) && !body.has(n)));
    for (const member of leadingThere) body.add(member);
  };
  const worksOnOneItem = (node: FlowNode): boolean =>
    (itemUsedBy(node) !== undefined || sourcesOf(graph, node, false).some((source) => body.has(source))) &&
    [...ahead(node)].some(gathers);

  include(template);
  for (const node of [...candidates].sort((a, b) => a.rank - b.rank)) {
    if (!taken.has(node) && (gathered.has(node) || worksOnOneItem(node))) include(node);
  }
  return body;
}
