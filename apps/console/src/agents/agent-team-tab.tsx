import { Users } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { TargetRow } from '#core/api/catalog';
import { isRoot } from '#core/catalog';
import { NameCell } from '../catalog/name-cell.js';
import type { Editor } from '../catalog/use-editor.js';
import { formatCount } from '../lib/format.js';
import { definitionPath } from '../lib/paths.js';
import { matching } from '../lib/search.js';
import { Badge } from '../ui/badge.js';
import { Button } from '../ui/button.js';
import { SearchBox, Switch } from '../ui/controls.js';
import { Empty, Loaded, NoMatch, Notice } from '../ui/states.js';
import { type Column, Excerpt, Table } from '../ui/table.js';
import { targetId, type Targets, useTargets } from './use-targets.js';

const TYPE_LABELS = { agent: 'DigiEmployee', flow: 'Workflow' };

function TargetName({ type: kind, name, displayName, published, enabled }: TargetRow): ReactNode {
  return (
    <NameCell kind={kind} name={name} displayName={displayName} to={definitionPath({ kind, name })}>
      {!published && (
        <Badge tone={enabled ? 'warn' : 'neutral'} title="Release runs will not see it until it is published">
          Unpublished
        </Badge>
      )}
    </NameCell>
  );
}

function TargetTable({ all, saving, setEnabled }: Omit<Targets, 'query'> & { all: TargetRow[] }): ReactNode {
  const [query, setQuery] = useState('');
  const shown = matching(all, query);
  const columns = useMemo(
    (): Column<TargetRow>[] => [
      { header: 'Name', width: '32%', cell: (row) => <TargetName {...row} /> },
      {
        header: 'Type',
        width: 140,
        cell: ({ type }) => <Badge tone={type === 'flow' ? 'accent' : 'neutral'}>{TYPE_LABELS[type]}</Badge>,
      },
      { header: 'Description', cell: ({ description }) => <Excerpt text={description} /> },
      {
        header: 'Enabled',
        width: 90,
        right: true,
        cell: (row) => (
          <Switch label={`Enable ${row.name}`} value={row.enabled} onChange={(enabled) => setEnabled([row], enabled)} />
        ),
      },
    ],
    [setEnabled],
  );
  return (
    <>
      <div className="row">
        <SearchBox label="Search by name or description" value={query} onChange={setQuery} />
        <span className="muted grow" role="status">
          {formatCount(all.filter(({ enabled }) => enabled).length)} of {formatCount(all.length)} enabled ·{' '}
          {saving ? 'Saving…' : 'Saved'}
        </span>
        <Button disabled={shown.length === 0} onClick={() => setEnabled(shown, true)}>
          Enable All
        </Button>
        <Button disabled={shown.length === 0} onClick={() => setEnabled(shown, false)}>
          Disable All
        </Button>
      </div>
      <Table label="Agent Team" columns={columns} rows={shown} keyOf={targetId} empty={<NoMatch query={query} />} />
    </>
  );
}

export function AgentTeamTab({ editor: { name, document } }: { editor: Editor<'agent'> }): ReactNode {
  const { query, ...targets } = useTargets(name);
  return (
    <Loaded query={query}>
      {(all) =>
        all.length === 0 ? (
          <Empty icon={Users} title="No one to delegate to yet">
            Other agents and flows appear here once they exist.
          </Empty>
        ) : (
          <>
            <p className="muted">
              The agents and flows that {name} may delegate to. Debug runs see a change at once; Release runs see it
              once you publish.
            </p>
            {isRoot({ ref: { name }, document }) && !all.some(({ enabled }) => enabled) && (
              <Notice tone="accent">With none enabled, a root agent may delegate to any standalone agent.</Notice>
            )}
            <TargetTable all={all} {...targets} />
          </>
        )
      }
    </Loaded>
  );
}
