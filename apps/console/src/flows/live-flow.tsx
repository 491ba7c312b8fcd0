import type { ReactNode } from 'react';
import type { Mode, Piece } from '#client/index';
import { useAccount } from '../app/account.js';
import { useDefinition } from '../catalog/queries.js';
import { FlowGraph } from './flow-graph.js';
import { progressOf } from './progress.js';

interface LiveFlowProps {
  flow: Piece;
  mode: Mode;
  pieces: ReadonlyMap<string, Piece>;
  /** A node's id. */
  selected?: string;
  onSelect: (pieceId: string) => void;
}

/** A flow's graph, lit by its steps. It is drawn from today's definition, so only if that still has those steps. */
export function LiveFlow({ flow, mode, pieces, selected, onSelect }: LiveFlowProps): ReactNode {
  // Only editors are told a flow's nodes.
  const { isEditor } = useAccount();
  const { data: document } = useDefinition({ kind: 'flow', name: flow.target }, mode, isEditor);
  const progress = progressOf(flow, pieces.values());
  if (
    !document?.nodes ||
    [...progress].some(([node, { piece }]) => piece !== flow && !Object.hasOwn(document.nodes, node))
  )
    return null;
  return (
    <FlowGraph
      name={flow.target}
      document={document}
      progress={progress}
      selected={selected}
      onSelect={(node) => onSelect((progress.get(node)?.piece ?? flow).id)}
    />
  );
}
