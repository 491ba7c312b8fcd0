import { useQuery } from '@tanstack/react-query';
import { MessagesSquare, Square } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { Link, useParams, useSearchParams } from 'react-router';
import type { Piece, Run } from '#core/api/runs';
import { useAccount } from '../app/account.js';
import { LiveFlow } from '../flows/live-flow.js';
import { formatCount, tokensOf } from '../lib/format.js';
import { playgroundPath } from '../lib/paths.js';
import { REFRESH_MS } from '../lib/queries.js';
import { RequestCard } from '../requests/request-card.js';
import { ConfirmButton } from '../ui/dialog-button.js';
import { Markdown } from '../ui/markdown.js';
import { ModeBadge } from '../ui/mode.js';
import { Facts, Labelled, Page } from '../ui/page.js';
import { ErrorNotice, Loaded, Loading } from '../ui/states.js';
import { StatusBadge } from '../ui/status.js';
import { Duration, Time } from '../ui/time.js';
import { FailureNotice } from './failure-notice.js';
import { usePieceFilter } from './piece-filter.js';
import { PiecePanel } from './piece-panel.js';
import type { RunView } from './run-log.js';
import { Timeline } from './timeline.js';
import { useRunViews, useWaits } from './use-run-views.js';

const BACK = { to: '/runs', label: 'Runs' };

/** The flow that the selected piece is, or is a step of, and otherwise the run's first. */
function flowToDraw(pieces: RunView['pieces'], { id }: Piece): Piece | undefined {
  const steps = [...pieces.values()].filter(({ kind }) => kind === 'step');
  const step = steps.find((each) => each.id === id || each.parent === id) ?? steps[0];
  return pieces.get(step?.parent ?? '');
}

function Work({ run, view }: { run: Run; view: RunView }): ReactNode {
  const [search, setSearch] = useSearchParams();
  const live = run.endedAt === null;
  const waits = useWaits(run.id, live);
  const { only, control } = usePieceFilter(view.pieces);
  const selected = view.pieces.get(search.get('piece') ?? '') ?? view.pieces.values().next().value;
  if (!selected) return null;
  const select = (piece: string): void => setSearch({ piece }, { replace: true });
  const flow = flowToDraw(view.pieces, selected);
  const graph = flow && (
    <LiveFlow
      key={flow.id}
      flow={flow}
      mode={run.mode}
      pieces={view.pieces}
      selected={selected.node}
      onSelect={select}
    />
  );
  return (
    <div className="split">
      <div className="stack">
        {flow?.parent === null && graph}
        {control}
        <Timeline pieces={view.pieces} only={only} waits={waits} live={live} selected={selected} onSelect={select} />
        {flow?.parent && graph}
        {!live && run.output && (
          <div className="card padded">
            <Labelled label="Output">
              <Markdown text={run.output} />
            </Labelled>
          </div>
        )}
      </div>
      <PiecePanel key={selected.id} piece={selected} wait={waits.get(selected.id)} view={view} />
    </div>
  );
}

function LiveRun({ polled }: { polled: Run }): ReactNode {
  const { client, me } = useAccount();
  const { id } = polled;
  const view = useRunViews(useMemo(() => [id], [id])).get(id);
  const run = view?.ended ?? polled;
  const live = run.endedAt === null;
  const requests = live ? (view ?? run).requests : [];
  const isFlow =
    !view ||
    [...view.pieces.values()].some(
      ({ kind, parent }) => kind === 'step' && view.pieces.get(parent ?? '')?.parent === null,
    );
  const isOwnChat = run.tenant === me.tenant && run.user === me.user && run.target === run.agent && !isFlow;
  const openStatus = requests.length > 0 ? 'waiting' : 'running';
  return (
    <Page
      wide
      title={run.target}
      back={BACK}
      badges={
        <>
          <StatusBadge status={live ? openStatus : run.status} />
          <ModeBadge mode={run.mode} />
        </>
      }
      actions={
        <>
          {isOwnChat && (
            <Link className="button" to={playgroundPath({ kind: 'agent', name: run.agent }, run.mode, run.session)}>
              <MessagesSquare />
              Open chat
            </Link>
          )}
          {live && (
            <ConfirmButton
              label="Cancel run"
              verb="Stop all its work"
              icon={Square}
              variant="danger"
              question="Cancel this run?"
              onConfirm={() => client.runs.cancel(id)}
            >
              Its model and tool calls are stopped, and its unread mail is withdrawn.
            </ConfirmButton>
          )}
        </>
      }
    >
      <Facts
        facts={{
          Started: <Time value={run.createdAt} />,
          Duration: <Duration start={run.createdAt} end={run.endedAt} />,
          'Pieces of work': view ? formatCount(view.pieces.size) : '…',
          Turns: formatCount(run.usage.turns),
          Tokens: formatCount(tokensOf(run.usage)),
          User: run.user,
          Tenant: run.tenant === me.tenant ? undefined : run.tenant,
          Space: run.space,
          Run: <code className="id">{id}</code>,
        }}
      />
      <FailureNotice {...run} />
      <ErrorNotice error={view?.refusal} />
      {requests.map((request) => (
        <RequestCard key={request.id} request={request} tenant={run.tenant} />
      ))}
      {view ? <Work run={run} view={view} /> : <Loading />}
    </Page>
  );
}

export function RunPage(): ReactNode {
  const { client } = useAccount();
  const { id = '' } = useParams();
  const run = useQuery({
    queryKey: ['run', id],
    queryFn: () => client.runs.get(id),
    refetchInterval: ({ state }) => state.data?.endedAt === null && REFRESH_MS,
  });
  if (run.data) return <LiveRun key={id} polled={run.data} />;
  return (
    <Page title="Run" back={BACK}>
      <Loaded query={run}>{() => null}</Loaded>
    </Page>
  );
}
