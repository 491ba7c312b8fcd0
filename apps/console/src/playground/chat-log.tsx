import { Fragment, type ReactNode } from 'react';
import { Link } from 'react-router';
import type { Mode, Run } from '#client/index';
import { elapsed, formatDuration, plural, tokensOf } from '../lib/format.js';
import { runPath } from '../lib/paths.js';
import { RequestCard } from '../requests/request-card.js';
import { FailureNotice } from '../runs/failure-notice.js';
import { type FollowedRun, useWaits } from '../runs/use-run-views.js';
import { waitLabel } from '../runs/wording.js';
import { LineList } from '../transcript/line-list.js';
import { LineView, Streaming } from '../transcript/line-view.js';
import type { Line } from '../transcript/lines.js';
import { ErrorNotice } from '../ui/states.js';
import { type Status, STATUSES, StatusIcon } from '../ui/status.js';
import { chatItems, type ChatRun, historyBefore, isUnread } from './chat-items.js';
import { HandOffs } from './hand-offs.js';

function RunNote({ run, status, children }: { run: string; status: Status; children: ReactNode }): ReactNode {
  return (
    <p className="run-note muted small">
      <StatusIcon status={status} />
      <span className="clip">{children}</span>
      <Link to={runPath(run)}>View run</Link>
    </p>
  );
}

function RunEnd({ run }: { run: Run }): ReactNode {
  return (
    <>
      {run.status === 'failed' && <FailureNotice {...run} />}
      <RunNote run={run.id} status={run.status}>
        {STATUSES[run.status].label} · {formatDuration(elapsed(run.createdAt, run.endedAt, 0))} ·{' '}
        {plural(tokensOf(run.usage), 'token')}
      </RunNote>
    </>
  );
}

function RunInProgress({ run, view }: { run: ChatRun; view: FollowedRun | undefined }): ReactNode {
  const waits = useWaits(run.id, true);
  const open = [...(view?.pieces.values() ?? [])].find(({ status }) => status === 'running');
  const wait = open && waits.get(open.id);
  return (
    <RunNote run={run.id} status={view?.requests.length ? 'waiting' : 'running'}>
      {wait ? [waitLabel(wait), wait.detail].filter(Boolean).join(': ') : 'Working'}
    </RunNote>
  );
}

interface ChatLogProps {
  mode: Mode;
  history: Line[];
  runs: ChatRun[];
  views: ReadonlyMap<string, FollowedRun>;
  /** Those of `runs` that have not ended. */
  open: ChatRun[];
}

export function ChatLog({ mode, history, runs, views, open }: ChatLogProps): ReactNode {
  const items = chatItems(runs, views);
  const [oldest] = open;
  return (
    <>
      <LineList lines={runs[0]?.input === undefined ? historyBefore(history, items[0]) : history} />
      {items.map((item) => {
        if (item.type === 'end') return <RunEnd key={item.key} run={views.get(item.run)!.ended!} />;
        if (item.type !== 'hand-offs') return <LineView key={item.key} line={item} />;
        return <HandOffs key={item.key} run={item.run} mode={mode} view={views.get(item.run)!} roots={item.pieces} />;
      })}
      <Streaming text={open.map(({ id, session }) => views.get(id)?.streaming.get(session)).find(Boolean)} />
      {runs.map((run) => (
        <Fragment key={run.id}>
          <ErrorNotice error={views.get(run.id)?.refusal} />
          {views.get(run.id)?.requests.map((request) => (
            <RequestCard key={request.id} request={request} />
          ))}
          {open.includes(run) && run.input && isUnread(run, views.get(run.id)) && (
            <div className={run === oldest ? 'bubble' : 'bubble unread'} title="Not read yet">
              {run.input}
            </div>
          )}
        </Fragment>
      ))}
      {oldest && <RunInProgress run={oldest} view={views.get(oldest.id)} />}
    </>
  );
}
