import { type ReactNode, useState } from 'react';
import { formatCount } from '../lib/format.js';
import { Button } from '../ui/button.js';
import { LineView } from './line-view.js';
import type { Line } from './lines.js';

const AT_A_TIME = 100;

/** The latest lines, and the earlier ones on request. */
export function LineList({ lines }: { lines: Line[] }): ReactNode {
  const [most, setMost] = useState(AT_A_TIME);
  return (
    <>
      {lines.length > most && (
        <Button variant="quiet" onClick={() => setMost(most + AT_A_TIME)}>
          Show earlier ({formatCount(lines.length - most)})
        </Button>
      )}
      {lines.slice(-most).map((line) => (
        <LineView key={line.key} line={line} />
      ))}
    </>
  );
}
