import type { ReactNode } from 'react';
import { Page } from '../ui/page.js';
import { ReleaseTable } from './release-table.js';

export function ReleasesPage(): ReactNode {
  return (
    <Page
      title="Releases"
      description="A release holds everything that was published at that moment. Release runs use the current one."
    >
      <ReleaseTable />
    </Page>
  );
}
