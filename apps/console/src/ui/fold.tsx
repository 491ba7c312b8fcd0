import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

/** A line that opens to show more, which is not rendered until then. */
export function Fold({ summary, children }: { summary: ReactNode; children: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details className="fold" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <ChevronRight />
        {summary}
      </summary>
      {open && <div className="stack tight">{children}</div>}
    </details>
  );
}
