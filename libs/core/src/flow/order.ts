import { type FlowNode, type Graph, predecessors, successors, walk } from './graph.js';

/**
 * Ranks the nodes that the entry reaches, which settles which edges close a loop. Each loop is ranked as one block,
 * its head first. Where a loop has several ways in, as when a reviewer may send work back into one of the branches
 * that it joins, the head is the way in that is farthest from `$return`.
 */
export function assignRanks({ entry, end }: Graph): void {
  const reachable = walk([entry], successors);
  const stepsLeft = new Map([[end, 0]]);
  for (const [node, steps] of stepsLeft) {
    for (const before of predecessors(node)) if (!stepsLeft.has(before)) stepsLeft.set(before, steps + 1);
  }
  const distance = (node: FlowNode): number => stepsLeft.get(node) ?? 0;
  let rank = 0;

  const rankAll = (nodes: Set<FlowNode>): void => {
    for (const group of loopsInOrder(nodes)) {
      const isWayIn = (node: FlowNode): boolean =>
        node === entry || predecessors(node).some((before) => reachable.has(before) && !group.has(before));
      const head = [...group].filter(isWayIn).reduce((a, b) => (distance(b) > distance(a) ? b : a));
      head.rank = rank++;
      group.delete(head);
      if (group.size > 0) rankAll(group);
    }
  };
  rankAll(reachable);
}

/** The strongly connected components among these nodes, each before those that it leads to (Kosaraju's algorithm). */
function loopsInOrder(nodes: Set<FlowNode>): Set<FlowNode>[] {
  const unvisited = new Set(nodes);
  const finished: FlowNode[] = [];
  const visit = (node: FlowNode): void => {
    if (!unvisited.delete(node)) return;
    for (const { to } of node.next.toReversed()) visit(to);
    finished.push(node);
  };
  nodes.forEach(visit);

  const ungrouped = new Set(nodes);
  const groups: Set<FlowNode>[] = [];
  for (const node of finished.reverse()) {
    if (ungrouped.delete(node)) groups.push(walk([node], (to) => predecessors(to).filter((n) => ungrouped.delete(n))));
  }
  return groups;
}
