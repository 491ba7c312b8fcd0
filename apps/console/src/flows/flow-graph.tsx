import { lazy, type ReactNode, Suspense } from 'react';
import type { FlowCanvasProps } from './flow-canvas.js';

const FlowCanvas = lazy(() => import('./flow-canvas.js'));

export function FlowGraph({ name, tall, ...canvas }: FlowCanvasProps & { name: string; tall?: boolean }): ReactNode {
  return (
    <figure className={tall ? 'card graph tall' : 'card graph'} aria-label={`Graph of ${name}`}>
      <Suspense>
        <FlowCanvas {...canvas} />
      </Suspense>
    </figure>
  );
}
