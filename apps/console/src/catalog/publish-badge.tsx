import type { ReactNode } from 'react';
import { Badge } from '../ui/badge.js';

export function PublishBadge({ published, changed }: { published: boolean; changed: boolean }): ReactNode {
  if (!published) return <Badge title="Release runs do not see it">Unpublished</Badge>;
  return changed ? (
    <Badge tone="warn" title="The draft differs from the published version">
      Changed
    </Badge>
  ) : (
    <Badge tone="good">Published</Badge>
  );
}
