import { lazy, type ReactNode, Suspense } from 'react';
import type { FlowCanvasProps } from './flow-canvas.js';

const FlowCanvas = lazy(() => import('./flow-canvas.js'));

/** The drawing library is large, so it is loaded only when a graph is shown. */
export function FlowGraph(props: FlowCanvasProps): ReactNode {
  return (
    <Suspense fallback={<div className="card graph" />}>
      <FlowCanvas {...props} />
    </Suspense>
  );
}
