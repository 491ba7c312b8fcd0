import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ChartColumn } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Usage, UsageQuery, UsageRow } from '#client/index';
import { useAccount } from '../app/account.js';
import { formatCount, plural, tokensOf } from '../lib/format.js';
import { LARGEST_PAGE } from '../lib/queries.js';
import { useNow } from '../lib/use-now.js';
import { Segmented, Select } from '../ui/controls.js';
import { Facts } from '../ui/page.js';
import { Empty, Loaded } from '../ui/states.js';
import { type Column, Table } from '../ui/table.js';

type Grouping = NonNullable<UsageQuery['by']>;

const DAY_MS = 86_400_000;
const GROUPINGS = { agent: 'Agent', model: 'Model', user: 'User', tenant: 'Tenant' };
const PERIODS = { '7': 'Last 7 days', '30': 'Last 30 days', '90': 'Last 90 days' };

function total(rows: Usage[]): Usage {
  const sum = (field: keyof Usage): number => rows.reduce((count, row) => count + row[field], 0);
  return { turns: sum('turns'), inputTokens: sum('inputTokens'), outputTokens: sum('outputTokens') };
}

function Days({ days, rows }: { days: string[]; rows: UsageRow[] }): ReactNode {
  const byDay = Map.groupBy(rows, ({ day }) => day);
  const tokens = days.map((day) => tokensOf(total(byDay.get(day) ?? [])));
  const most = Math.max(...tokens);
  return (
    <figure className="stack tight">
      <div className="day-chart">
        {tokens.map((count, index) => (
          <span key={days[index]} role="img" title={`${days[index]}: ${plural(count, 'token')}`}>
            <span style={{ height: `${(100 * count) / most}%` }} />
          </span>
        ))}
      </div>
      <figcaption className="row between muted small">
        <span>{days[0]}</span>
        <span>Tokens a day (UTC), up to {formatCount(most)}</span>
        <span>{days.at(-1)}</span>
      </figcaption>
    </figure>
  );
}

function Report({ by, days, rows }: { by: Grouping; days: string[]; rows: UsageRow[] }): ReactNode {
  const { me } = useAccount();
  const all = total(rows);
  const nameOf = (row: UsageRow): string =>
    by === 'tenant' || row.tenant === me.tenant ? `${row[by]}` : `${row[by]} (${row.tenant})`;
  const groups = [...Map.groupBy(rows, nameOf)]
    .map(([name, own]) => ({ name, ...total(own) }))
    .sort((a, b) => tokensOf(b) - tokensOf(a));
  const columns: Column<Usage & { name: string }>[] = [
    { header: GROUPINGS[by], width: '28%', cell: ({ name }) => <span className="name">{name}</span> },
    {
      header: 'Share of tokens',
      cell: (group) => (
        <span className="meter">
          <span style={{ width: `${(100 * tokensOf(group)) / tokensOf(all)}%` }} />
        </span>
      ),
    },
    { header: 'Turns', width: 110, right: true, cell: ({ turns }) => formatCount(turns) },
    { header: 'Tokens in', width: 140, right: true, cell: ({ inputTokens }) => formatCount(inputTokens) },
    { header: 'Tokens out', width: 140, right: true, cell: ({ outputTokens }) => formatCount(outputTokens) },
  ];
  const empty = (
    <Empty icon={ChartColumn} title="No usage in these days">
      Every model call is counted here.
    </Empty>
  );
  return (
    <>
      {rows.length > 0 && (
        <div className="card padded stack">
          <Facts
            facts={{
              Turns: formatCount(all.turns),
              'Tokens in': formatCount(all.inputTokens),
              'Tokens out': formatCount(all.outputTokens),
            }}
          />
          <Days days={days} rows={rows} />
        </div>
      )}
      <Table label="Usage" columns={columns} rows={groups} keyOf={({ name }) => name} empty={empty} />
    </>
  );
}

export function UsageTab(): ReactNode {
  const { client } = useAccount();
  const [by, setBy] = useState<Grouping>('agent');
  const [period, setPeriod] = useState<keyof typeof PERIODS>('30');
  const now = useNow(60_000);
  const days = Array.from({ length: Number(period) }, (_, ago) =>
    new Date(now - ago * DAY_MS).toISOString().slice(0, 10),
  ).reverse();
  const usage = useQuery({
    queryKey: ['usage', by, days[0]],
    queryFn: async () => ({ by, days, rows: await client.usage({ by, from: days[0], ...LARGEST_PAGE }).all() }),
    placeholderData: keepPreviousData,
  });
  return (
    <>
      <div className="row between">
        <Segmented label="Group by" options={GROUPINGS} value={by} onChange={setBy} />
        <Select label="Period" options={PERIODS} value={period} onChange={setPeriod} />
      </div>
      <Loaded query={usage}>{(report) => <Report {...report} />}</Loaded>
    </>
  );
}
