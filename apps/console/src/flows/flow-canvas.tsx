import {
  Background,
  BaseEdge,
  Controls,
  type Edge,
  type EdgeProps,
  Handle,
  MarkerType,
  type Node,
  type NodeProps,
  Position,
  ReactFlow,
} from '@xyflow/react';
import '@xyflow/react/dist/style.css';
import { Bot, Play } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import type { FlowDocument } from '#core/documents';
import { STATUSES, StatusIcon } from '../ui/status.js';
import { type Arrow, type Box, curveThrough, layOut } from './layout.js';
import type { NodeProgress } from './progress.js';

export interface FlowCanvasProps {
  name: string;
  document: FlowDocument;
  /** During and after a run. */
  progress?: ReadonlyMap<string, NodeProgress>;
  selected?: string;
  onSelect: (node: string) => void;
}

type StepNode = Node<{ box: Box; progress?: NodeProgress; pressed: boolean; onSelect: () => void }>;
type RouteEdge = Edge<{ arrow: Arrow }>;

function Step({ data: { box, progress, pressed, onSelect } }: NodeProps<StepNode>): ReactNode {
  const tone = progress && STATUSES[progress.status].tone;
  const Icon = box.isEntry ? Play : Bot;
  return (
    <>
      <Handle type="target" position={Position.Left} isConnectable={false} />
      {box.agent === undefined ? (
        <div className="flow-node end" data-tone={tone}>
          Return
        </div>
      ) : (
        <button
          type="button"
          className={box.perItem ? 'flow-node stacked' : 'flow-node'}
          data-tone={tone}
          aria-pressed={pressed}
          onClick={onSelect}
        >
          {progress ? <StatusIcon status={progress.status} /> : <Icon className="muted" />}
          <span className="grow">
            <span className="name clip">{box.id}</span>
            <span className="muted small clip">{box.agent}</span>
          </span>
          {progress && progress.total > 1 && (
            <span className="toned small">{`${progress.ended}/${progress.total}`}</span>
          )}
        </button>
      )}
      <Handle type="source" position={Position.Right} isConnectable={false} />
    </>
  );
}

/** Follows the layout's own line, which goes round the nodes, also on the way back in a loop. */
function Route({ data, markerEnd }: EdgeProps<RouteEdge>): ReactNode {
  const { points, label, labelAt } = data!.arrow;
  return (
    <BaseEdge path={curveThrough(points)} markerEnd={markerEnd} label={label} labelX={labelAt.x} labelY={labelAt.y} />
  );
}

const NODE_TYPES = { step: Step };
const EDGE_TYPES = { route: Route };
const FIT = { maxZoom: 1, padding: '16px' } as const;
/** Above and below the graph, for the controls. */
const MARGIN = 50;
/** Of a long flow the start is shown first, at a size that can be read. */
const FIRST_SEEN_WIDTH = 1500;

export default function FlowCanvas({ name, document, progress, selected, onSelect }: FlowCanvasProps): ReactNode {
  const { boxes, arrows } = useMemo(() => layOut(document), [document]);
  const nodes = boxes.map((box): StepNode => {
    const { id, x, y, width, height } = box;
    const data = { box, progress: progress?.get(id), pressed: id === selected, onSelect: () => onSelect(id) };
    // With sizes and handles given, nothing has to be measured again each time that a node changes.
    const handles = [
      { type: 'target' as const, position: Position.Left, x: 0, y: height / 2 },
      { type: 'source' as const, position: Position.Right, x: width, y: height / 2 },
    ];
    return { id, type: 'step', position: { x, y }, width, height, measured: { width, height }, handles, data };
  });
  const edges = arrows.map((arrow, index): RouteEdge => ({
    id: `${index}`,
    type: 'route',
    source: arrow.from,
    target: arrow.to,
    animated: progress?.has(arrow.from) && progress.get(arrow.to)?.status === 'running',
    markerEnd: { type: MarkerType.ArrowClosed, color: 'var(--muted)' },
    data: { arrow },
  }));
  const bottom = Math.max(...boxes.map(({ y, height }) => y + height));
  return (
    <figure className="card graph" aria-label={`Graph of ${name}`} style={{ height: bottom + 2 * MARGIN }}>
      <ReactFlow
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        fitView
        fitViewOptions={{ ...FIT, nodes: boxes.filter(({ x }) => x < FIRST_SEEN_WIDTH) }}
        minZoom={0.1}
        nodesDraggable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        zoomOnScroll={false}
        preventScrolling={false}
        panActivationKeyCode={null}
      >
        <Background />
        <Controls showInteractive={false} orientation="horizontal" fitViewOptions={FIT} />
      </ReactFlow>
    </figure>
  );
}
