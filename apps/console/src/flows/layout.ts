import { Graph, layout, type Point } from '@dagrejs/dagre';
import type { FlowDocument } from '#core/documents';
import { compileFlow } from '#core/flow/compile';
import { type CompiledRoute, type Edge, RETURN } from '#core/flow/graph';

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

  const edges = nodes.flatMap((node) => {
    const routed = node.route ? edgesOf(node.route) : [];
    return [...new Set(node.next.map(({ to }) => to))].map((to) => {
      const label = routed.flatMap(([edge, text]) => (edge.to === to && text ? text : [])).join(' / ');
      const ends = [numbers.get(node)!, numbers.get(to)!] as const;
      graph.setEdge(...ends, {
        width: label.length * LABEL.characterWidth,
        height: label ? LABEL.height : 0,
        labelpos: 'c',
      });
      return { from: node.id, to: to.id, label, ends };
    });
  });
  layout(graph);

  const perItem = new Set(nodes.flatMap(({ body }) => [...(body ?? [])]));
  return {
    boxes: nodes.map((node) => {
      const { x, y, width, height } = graph.node(numbers.get(node)!);
      const agent = node.id === RETURN ? undefined : node.document.agent;
      return {
        id: node.id,
        agent,
        isEntry: node === flow.entry,
        perItem: perItem.has(node),
        x: x - width / 2,
        y: y - height / 2,
        width,
        height,
      };
    }),
    arrows: edges.map(({ ends, ...edge }) => {
      const { points, x = 0, y = 0 } = graph.edge(...ends);
      return { ...edge, points, labelAt: { x, y } };
    }),
  };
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
