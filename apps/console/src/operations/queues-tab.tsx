import { useMutation } from '@tanstack/react-query';
import { ExternalLink } from 'lucide-react';
import type { ReactNode } from 'react';
import type { QueueState } from '#core/api/admin';
import { useAccount } from '../app/account.js';
import { formatCount, formatDuration } from '../lib/format.js';
import { REFRESH_MS } from '../lib/queries.js';
import { Badge } from '../ui/badge.js';
import { Button } from '../ui/button.js';
import { Paged } from '../ui/paged.js';
import { type Column, Table } from '../ui/table.js';
import { announceFailure } from '../ui/toasts.js';

const BEHIND_MS = 5000;

const PURPOSES: Record<string, string> = {
  coordinator: 'Turns of conversations',
  worker: 'Turns of workers, members and flow steps',
  mail: 'Mail on its way to a mailbox',
  'mail-ask': 'Questions between agents',
  flow: 'Flows that start or advance',
};

function Health({ workers, oldestWaitMs }: QueueState): ReactNode {
  if (workers === 0) return <Badge tone="bad">No workers</Badge>;
  return oldestWaitMs > BEHIND_MS ? <Badge tone="warn">Behind</Badge> : <Badge tone="good">Keeping up</Badge>;
}

const COLUMNS: Column<QueueState>[] = [
  {
    header: 'Queue',
    cell: ({ name }) => (
      <>
        <p className="name">{name}</p>
        <p className="muted small">{PURPOSES[name]}</p>
      </>
    ),
  },
  { header: 'State', width: 130, cell: (queue) => <Health {...queue} /> },
  { header: 'Workers', width: 100, right: true, cell: ({ workers }) => formatCount(workers) },
  { header: 'Active', width: 100, right: true, cell: ({ active }) => formatCount(active) },
  { header: 'Waiting', width: 100, right: true, cell: ({ waiting }) => formatCount(waiting) },
  {
    header: 'Longest wait',
    width: 130,
    right: true,
    cell: ({ waiting, oldestWaitMs }) => (waiting > 0 ? formatDuration(oldestWaitMs) : '–'),
  },
];

export function QueuesTab(): ReactNode {
  const { client } = useAccount();
  const openDashboard = useMutation({
    mutationFn: () => client.queues.link(),
    onSuccess: ({ url }) => void open(url.startsWith('/') ? client.url + url : url, '_blank', 'noopener'),
    onError: (error) => announceFailure('The dashboard could not be opened.', error),
  });
  return (
    <>
      <div className="row">
        <span className="muted grow">A queue that falls behind needs more processes of its service.</span>
        <Button icon={ExternalLink} busy={openDashboard.isPending} onClick={() => openDashboard.mutate()}>
          Queue dashboard
        </Button>
      </div>
      <Paged queryKey={['queues']} listing={client.queues.list()} refreshMs={REFRESH_MS}>
        {(queues) => <Table label="Queues" columns={COLUMNS} rows={queues} keyOf={({ name }) => name} empty={null} />}
      </Paged>
    </>
  );
}
