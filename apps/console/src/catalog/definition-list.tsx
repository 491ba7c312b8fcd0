import { Play, Plus } from 'lucide-react';
import { type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import { Link } from 'react-router';
import type { DefinitionKind, DefinitionSummary, Mode } from '#client/index';
import { useAccount } from '../app/account.js';
import { plural } from '../lib/format.js';
import { definitionPath, playgroundPath } from '../lib/paths.js';
import { matching } from '../lib/search.js';
import { SearchBox } from '../ui/controls.js';
import { DialogButton } from '../ui/dialog-button.js';
import { Page } from '../ui/page.js';
import { Empty, Loaded, NoMatch } from '../ui/states.js';
import { actionsColumn, type Column, Excerpt, Table } from '../ui/table.js';
import { KINDS } from './kinds.js';
import { NameCell } from './name-cell.js';
import { NewDefinitionDialog } from './new-definition-dialog.js';
import { PublishBadge } from './publish-badge.js';
import { useDefaultMode, useDefinitions } from './queries.js';

function columnsOf(kind: DefinitionKind, mode: Mode, isEditor: boolean): (Column<DefinitionSummary> | false)[] {
  const pathOf = (row: DefinitionSummary): string =>
    isEditor || kind !== 'agent' ? definitionPath(row) : playgroundPath(row, mode);
  return [
    { header: 'Name', width: '28%', cell: (row) => <NameCell {...row} to={pathOf(row)} /> },
    { header: 'Description', cell: (row) => <Excerpt text={row.description} /> },
    isEditor && { header: 'Status', width: 130, cell: (row) => <PublishBadge {...row} /> },
    kind !== 'skill' &&
      actionsColumn(64, (row) => (
        <Link
          className="button quiet square"
          to={playgroundPath(row, mode)}
          title="Open in Playground"
          aria-label={`Open ${row.name} in Playground`}
        >
          <Play />
        </Link>
      )),
  ];
}

export function DefinitionList({ kind }: { kind: DefinitionKind }): ReactNode {
  const { isEditor } = useAccount();
  const mode = useDefaultMode();
  const definitions = useDefinitions(kind, mode);
  const [typed, setTyped] = useState('');
  const query = useDeferredValue(typed);
  const { plural: title, icon, about } = KINDS[kind];

  const columns = useMemo(() => columnsOf(kind, mode, isEditor), [kind, mode, isEditor]);
  const none = (
    <Empty icon={icon} title={`No ${kind}s yet`}>
      {isEditor
        ? `Choose New ${kind}, or load a workspace with “baton apply”.`
        : `No ${kind} that you may use is published.`}
    </Empty>
  );

  return (
    <Page
      title={title}
      description={about}
      actions={
        isEditor && (
          <DialogButton label={`New ${kind}`} icon={Plus} variant="primary">
            {(close) => <NewDefinitionDialog kind={kind} onClose={close} />}
          </DialogButton>
        )
      }
    >
      <Loaded query={definitions}>
        {(all) => {
          const rows = matching(all, query);
          return (
            <div className="stack">
              <div className="row" hidden={all.length === 0}>
                <SearchBox label={`Search ${kind}s`} value={typed} onChange={setTyped} />
                <span className="muted" role="status">
                  {plural(rows.length, kind)}
                </span>
              </div>
              <Table
                label={title}
                columns={columns}
                rows={rows}
                keyOf={({ name }) => name}
                empty={all.length === 0 ? none : <NoMatch query={query} />}
              />
            </div>
          );
        }}
      </Loaded>
    </Page>
  );
}
