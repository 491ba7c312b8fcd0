import { wholeBody } from './bodies.js';
import {
  ahead,
  closesLoop,
  type Edge,
  type FlowNode,
  predecessors,
  remembered,
  RETURN,
  routesIn,
  type Split,
  valuesReadBy,
  walk,
} from './graph.js';

/** The nodes at which a live branch makes this node wait: those that can reach it within the same round. */
export const awaitedBy = remembered((node: FlowNode): Set<FlowNode> => {
  const sameRound = (edge: Edge): boolean =>
    !closesLoop(edge) || !(ahead(node).has(edge.from) || alwaysPasses(node, edge.to));
  const before = (to: FlowNode): FlowNode[] => to.previous.filter(sameRound).map((edge) => edge.from);

  // The head of a loop is also where branches meet if they split inside the loop and each goes back on its own.
  const loopEnds = node.previous.filter(closesLoop).map((edge) => edge.from);
  const inLoop = walk(loopEnds, (to) => (to === node ? [] : predecessors(to).filter((n) => ahead(node).has(n))));
  const splits = [...inLoop].some((member) => routesIn(member.route).some((route) => route.kind === 'split'));

  const awaited = new Set([...walk([node], before), ...(splits ? inLoop : [])]);
  awaited.delete(node);
  return awaited;
});

/** Whether every way from the entry to `node` leads through `through`. */
function alwaysPasses(node: FlowNode, through: FlowNode): boolean {
  const otherWays = walk([node], (to) => predecessors(to).filter((from) => from !== through));
  return ![...otherWays].some(({ rank }) => rank === 0);
}

/** How a branch that runs no further gets to where its split's branches meet. */
export interface Shortcut {
  /** The nodes that it could still have run. */
  skipped: Set<FlowNode>;
  /** The edge by which it arrives; none if it cannot. */
  edge?: Edge;
}

/** For each node, how many of a split's branches can reach it. */
const branchesReaching = remembered((split: Split) => {
  const counts = new Map<FlowNode, number>();
  for (const { to } of split.edges) for (const node of ahead(to)) counts.set(node, (counts.get(node) ?? 0) + 1);
  return counts;
});

const shortcuts = remembered((split: Split) => remembered((from: FlowNode) => findShortcut(split, from)));

export function shortcutFrom(split: Split, from: FlowNode): Shortcut {
  return shortcuts(split)(from);
}

function ownNodes(split: Split, from: FlowNode): Set<FlowNode> {
  if (split.list) return new Set(split.edges.flatMap(({ to }) => [...wholeBody(to)]));
  const counts = branchesReaching(split);
  const isOwn = (node: FlowNode): boolean => counts.get(node) === counts.get(from) && node.id !== RETURN;
  return new Set(counts.get(from) === split.edges.length ? [] : [...counts.keys()].filter(isOwn));
}

function findShortcut(split: Split, from: FlowNode): Shortcut {
  if (!branchesReaching(split).has(from)) return { skipped: new Set() };
  const own = ownNodes(split, from);
  const onward = (node: FlowNode): FlowNode[] =>
    node.next.flatMap(({ to, perItem }) => (perItem ? [...wholeBody(to)] : own.has(to) ? [to] : []));
  const skipped = walk(onward(from), onward);
  const exits = [from, ...skipped].flatMap((node) => node.next.filter(({ to }) => !skipped.has(to)));

  // A switch may offer several ways out. The likeliest meeting place has the most of these marks, the first foremost.
  const ownIds = new Set([from, ...own].map(({ id }) => id));
  const marks: ((edge: Edge) => boolean)[] = [
    (edge) => edge.to.id !== RETURN,
    ({ to }) => valuesReadBy(to).some((value) => value.all && ownIds.has(value.node)),
    (edge) => !closesLoop(edge),
    ({ to }) => exits.some((other) => other.to !== to && !closesLoop(other) && ahead(other.to).has(to)),
  ];
  const [edge] = marks.reduce((best, mark) => (best.some(mark) ? best.filter(mark) : best), exits);
  return { skipped, edge };
}
