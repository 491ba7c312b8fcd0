import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Run, RunQuery } from '#core/api/runs';
import { useAccount } from '../app/account.js';
import { formatCount, tokensOf } from '../lib/format.js';
import { runPath } from '../lib/paths.js';
import { REFRESH_MS } from '../lib/queries.js';
import { ModeBadge } from '../ui/mode.js';
import { Paged } from '../ui/paged.js';
import { StatusBadge } from '../ui/status.js';
import { type Column, Table } from '../ui/table.js';
import { Duration, Time } from '../ui/time.js';

function gistOf({ requests: [request], error, output }: Run): string {
  if (request)
    return request.type === 'question' ? request.question : `${request.agent} needs approval for ${request.tool}.`;
  return (error?.message ?? output ?? '').slice(0, 200);
}

function RunCell(run: Run): ReactNode {
  return (
    <Link className="line" to={runPath(run.id)}>
      <span className="name clip">{run.target}</span>
      {run.mode === 'debug' && <ModeBadge mode="debug" />}
      <span className="muted clip grow">{gistOf(run)}</span>
    </Link>
  );
}

export function RunTable({ query, empty }: { query: RunQuery; empty: ReactNode }): ReactNode {
  const { client, me, isAdmin } = useAccount();
  const columns: (Column<Run> | false)[] = [
    { header: 'Status', width: 130, cell: ({ status }) => <StatusBadge status={status} /> },
    { header: 'Target', cell: (run) => <RunCell {...run} /> },
    isAdmin && {
      header: 'User',
      width: 140,
      cell: ({ tenant, user }) => <p className="clip">{tenant === me.tenant ? user : `${user} (${tenant})`}</p>,
    },
    { header: 'Started', width: 120, cell: ({ createdAt }) => <Time value={createdAt} /> },
    {
      header: 'Duration',
      width: 120,
      right: true,
      cell: ({ createdAt, endedAt }) => <Duration start={createdAt} end={endedAt} />,
    },
    { header: 'Tokens', width: 110, right: true, cell: ({ usage }) => formatCount(tokensOf(usage)) },
  ];
  return (
    <Paged queryKey={['runs', query]} listing={client.runs.list(query)} refreshMs={REFRESH_MS}>
      {(runs) => <Table label="Runs" columns={columns} rows={runs} keyOf={({ id }) => id} empty={empty} />}
    </Paged>
  );
}
