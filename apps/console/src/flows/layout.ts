import { Graph, layout, type Point } from '@dagrejs/dagre';
import type { FlowDocument } from '#core/documents';
import { compileFlow } from '#core/flow/compile';
import { type CompiledRoute, type Edge, type FlowNode, RETURN, successors } from '#core/flow/graph';

export interface Box {
  id: string;
  /** The end has none. */
  agent?: string;
  isEntry: boolean;
  /** Whether it runs once for each item of a list. */
  perItem: boolean;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Arrow {
  from: string;
  to: string;
  label: string;
  points: Point[];
  labelAt: Point;
}

const STEP = { width: 144, height: 54 };
const END = { width: 72, height: 30 };
const LABEL = { characterWidth: 7, height: 18 };
/** The library works on every column that an edge crosses, so many long edges would freeze the page. */
const LONGEST_ROUTED = 12;
const OVERHEAD = 28;

/** Each edge of a route, with the cases that lead along it. */
function edgesOf(route: CompiledRoute, cases: string[] = []): [Edge, string][] {
  if (route.kind === 'go') return [[route.edge, cases.join(', ')]];
  if (route.kind === 'split') {
    const label = [...cases, ...(route.list?.field === 'slots' ? [route.list.slot] : [])].join(', ');
    return route.edges.map((edge) => [edge, label]);
  }
  const named = [...route.cases.values()].flatMap((inner, index) =>
    edgesOf(inner, [...cases, route.names[index] ?? '']),
  );
  return route.default ? [...named, ...edgesOf(route.default, [...cases, 'otherwise'])] : named;
}

/** How many steps lie before each node, on the longest way to it. */
function depthsOf(nodes: FlowNode[]): Map<FlowNode, number> {
  const depths = new Map<FlowNode, number>();
  for (const node of nodes.toSorted((a, b) => a.rank - b.rank)) {
    depths.set(node, Math.max(-1, ...node.previous.map(({ from }) => depths.get(from) ?? -1)) + 1);
  }
  return depths;
}

/** A line over the top of the graph, from one box to another. */
function overhead(from: Box, to: Box): Pick<Arrow, 'points' | 'labelAt'> {
  const [start, end] = [from, to].map(({ x, y, width }) => ({ x: x + width / 2, y })) as [Point, Point];
  const [y, bend] = [-OVERHEAD, Math.sign(end.x - start.x) * OVERHEAD];
  const above = [start.x, start.x + bend, end.x - bend, end.x].map((x) => ({ x, y }));
  return { points: [start, ...above, end], labelAt: { x: start.x + 2 * bend, y } };
}

/** Places a flow's nodes from left to right. A box's `x` and `y` are its top left corner. */
export function layOut(document: FlowDocument): { boxes: Box[]; arrows: Arrow[] } {
  const flow = compileFlow(document);
  const nodes = [flow.entry, ...flow.nodes.values(), flow.end].filter(
    (node, index) => index === 0 || node !== flow.entry,
  );
  // The library keeps ids as keys of plain objects, so it gets numbers instead of what users chose.
  const numbers = new Map(nodes.map((node, index) => [node, `${index}`]));
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: 24, ranksep: 32, edgesep: 16 });
  for (const [node, number] of numbers) graph.setNode(number, { ...(node === flow.end ? END : STEP) });

  const depths = depthsOf(nodes);
  const edges = nodes.flatMap((from) => {
    const routed = from.route ? edgesOf(from.route) : [];
    return [...new Set(successors(from))].map((to) => ({
      ends: [numbers.get(from)!, numbers.get(to)!] as const,
      label: routed.flatMap(([edge, text]) => (edge.to === to && text ? text : [])).join(' / '),
      isFar: Math.abs(depths.get(from)! - depths.get(to)!) > LONGEST_ROUTED,
    }));
  });
  for (const { ends, label } of edges.filter(({ isFar }) => !isFar)) {
    graph.setEdge(...ends, {
      width: label.length * LABEL.characterWidth,
      height: label ? LABEL.height : 0,
      labelpos: 'c',
    });
  }
  layout(graph);

  const perItem = new Set(nodes.flatMap(({ body }) => [...(body ?? [])]));
  const boxes = nodes.map((node): Box => {
    const { x, y, width, height } = graph.node(numbers.get(node)!);
    const agent = node.id === RETURN ? undefined : node.document.agent;
    const place = { x: x - width / 2, y: y - height / 2, width, height };
    return { id: node.id, agent, isEntry: node === flow.entry, perItem: perItem.has(node), ...place };
  });
  const arrows = edges.map(({ ends, label, isFar }): Arrow => {
    const [from, to] = ends.map((number) => boxes[Number(number)]) as [Box, Box];
    if (isFar) return { from: from.id, to: to.id, label, ...overhead(from, to) };
    const { points, x = 0, y = 0 } = graph.edge(...ends);
    return { from: from.id, to: to.id, label, points, labelAt: { x, y } };
  });
  return { boxes, arrows };
}

/** An SVG path from the first point to the last, rounded at those between. */
export function curveThrough([first, ...rest]: Point[]): string {
  const curves = rest.slice(0, -1).map(({ x, y }, index) => {
    const next = rest[index + 1]!;
    const end = index === rest.length - 2 ? next : { x: (x + next.x) / 2, y: (y + next.y) / 2 };
    return `Q${x},${y} ${end.x},${end.y}`;
  });
  return `M${first?.x},${first?.y} ${curves.join(' ')}`;
}
