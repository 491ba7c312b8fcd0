import { Activity } from 'lucide-react';
import type { ReactNode } from 'react';
import { Empty } from '../ui/states.js';
import { RunTable } from './run-table.js';

export function TargetRuns({ target }: { target: string }): ReactNode {
  const empty = (
    <Empty icon={Activity} title="No runs yet">
      Runs that are sent straight to {target} appear here.
    </Empty>
  );
  return <RunTable query={{ target }} empty={empty} />;
}
