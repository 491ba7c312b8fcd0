import { Activity, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import type { RunQuery } from '#core/api/runs';
import { useAccount } from '../app/account.js';
import { Button } from '../ui/button.js';
import { FilterBox, Select } from '../ui/controls.js';
import { Page } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { RunTable } from './run-table.js';

const STATUS_OPTIONS = {
  '': 'Any status',
  running: 'Running',
  waiting: 'Waiting',
  completed: 'Completed',
  failed: 'Failed',
  cancelled: 'Cancelled',
};
const IDLE_OPTIONS = {
  '': 'Any progress',
  '60': 'Stalled for 1 min',
  '600': 'Stalled for 10 min',
  '3600': 'Stalled for 1 h',
};
const SORT_OPTIONS = { '': 'Newest first', tokens: 'Most tokens first' };

/** The filters are in the address, under the gateway's names for them, so that a view can be shared. */
export function RunListPage(): ReactNode {
  const { me, isAdmin } = useAccount();
  const [search, setSearch] = useSearchParams();
  const filters = Object.fromEntries(search);
  const filter = (name: string): { value: string; onChange: (value: string) => void } => ({
    value: filters[name] ?? '',
    onChange: (value) =>
      setSearch(
        Object.entries({ ...filters, [name]: value }).filter(([, text]) => text),
        { replace: true },
      ),
  });
  const empty =
    search.size > 0 ? (
      <Empty
        icon={SearchX}
        tone="neutral"
        title="No run matches"
        action={<Button onClick={() => setSearch({})}>Clear filters</Button>}
      >
        Targets and users are matched by their whole name.
      </Empty>
    ) : (
      <Empty
        icon={Activity}
        title="No runs yet"
        action={
          <Link className="button primary" to="/playground">
            Open the Playground
          </Link>
        }
      >
        Send a message to an agent, a team or a flow, and its run appears here.
      </Empty>
    );
  return (
    <Page title="Runs" description="A run is everything that one message causes.">
      <div className="stack">
        <div className="row">
          <FilterBox label="Target" {...filter('target')} />
          {isAdmin && <FilterBox label="User" {...filter('user')} />}
          {me.operator && <FilterBox label="Tenant" {...filter('tenant')} />}
          <Select<string> label="Status" options={STATUS_OPTIONS} {...filter('status')} />
          <Select<string> label="Progress" options={IDLE_OPTIONS} {...filter('idleFor')} />
          <span className="grow" />
          <Select<string> label="Order" options={SORT_OPTIONS} {...filter('sort')} />
        </div>
        <RunTable query={filters as RunQuery} empty={empty} />
      </div>
    </Page>
  );
}
