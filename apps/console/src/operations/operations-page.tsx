import type { ReactNode } from 'react';
import { useAccount } from '../app/account.js';
import { Page } from '../ui/page.js';
import { Tabs } from '../ui/tabs.js';
import { KeysTab } from './keys-tab.js';
import { QueuesTab } from './queues-tab.js';
import { TenantsTab } from './tenants-tab.js';
import { UsageTab } from './usage-tab.js';

export function OperationsPage(): ReactNode {
  const { operator } = useAccount().me;
  return (
    <Page
      title="Operations"
      description={operator ? 'Load, spending and access, across all tenants.' : 'Your tenant’s spending and access.'}
    >
      <Tabs
        base="/operations"
        tabs={[
          operator && { id: 'queues', label: 'Queues', content: <QueuesTab /> },
          { id: 'usage', label: 'Usage', content: <UsageTab /> },
          { id: 'keys', label: 'Keys', content: <KeysTab /> },
          operator && { id: 'tenants', label: 'Tenants', content: <TenantsTab /> },
        ]}
      />
    </Page>
  );
}
