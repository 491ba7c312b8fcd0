import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Release } from '#core/api/catalog';
import { useAccount } from '../app/account.js';
import { Badge } from '../ui/badge.js';
import { ConfirmButton } from '../ui/dialog-button.js';
import { Paged } from '../ui/paged.js';
import { Empty } from '../ui/states.js';
import { actionsColumn, type Column, Excerpt, Table } from '../ui/table.js';
import { Time } from '../ui/time.js';
import { announce } from '../ui/toasts.js';

type Change = Release['changes'][number];

function summarise(changes: Change[]): string {
  return changes.map(({ name, change }) => (change === 'published' ? name : `${name} (unpublished)`)).join(', ');
}

function RollBack({ number }: Release): ReactNode {
  const { client } = useAccount();
  async function rollBack(): Promise<void> {
    await client.releases.rollback(number);
    announce(`Release ${number} is now current.`);
  }
  return (
    <ConfirmButton label="Roll back" question={`Roll back to release ${number}?`} onConfirm={rollBack}>
      Every published agent, team, flow and skill goes back to how it was in that release. Drafts and permissions stay
      as they are.
    </ConfirmButton>
  );
}

const COLUMNS: Column<Release>[] = [
  { header: 'Release', width: 90, cell: ({ number }) => <span className="name">{number}</span> },
  { header: 'Changes', cell: ({ changes }) => <Excerpt text={summarise(changes)} /> },
  { header: 'By', width: 130, cell: ({ by }) => by },
  { header: 'When', width: 130, cell: ({ createdAt }) => <Time value={createdAt} /> },
  actionsColumn(120, (release) => (release.current ? <Badge tone="good">Current</Badge> : <RollBack {...release} />)),
];

/** With `only`, the releases that hold such a change. */
export function ReleaseTable({ only }: { only?: (change: Change) => boolean }): ReactNode {
  const { client } = useAccount();
  return (
    <Paged queryKey={['releases']} listing={client.releases.list()}>
      {(releases) => (
        <Table
          label="Releases"
          columns={COLUMNS}
          rows={only ? releases.filter(({ changes }) => changes.some(only)) : releases}
          keyOf={({ number }) => number}
          empty={
            <Empty icon={History} title="No recent releases">
              Publishing makes a numbered release that you can come back to.
            </Empty>
          }
        />
      )}
    </Paged>
  );
}
