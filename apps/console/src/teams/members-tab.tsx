import { useQuery } from '@tanstack/react-query';
import { Eraser, Moon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import type { DraftView, Session, SpaceQuery } from '#client/index';
import { foldName, sameName } from '#core/names';
import { useAccount } from '../app/account.js';
import { runPath } from '../lib/paths.js';
import { REFRESH_MS } from '../lib/queries.js';
import { LineList } from '../transcript/line-list.js';
import { useTranscript } from '../transcript/use-transcript.js';
import { Badge } from '../ui/badge.js';
import { Segmented } from '../ui/controls.js';
import { ConfirmButton } from '../ui/dialog-button.js';
import { Empty, Loaded } from '../ui/states.js';
import { STATUSES, StatusBadge, StatusIcon } from '../ui/status.js';
import { Mailbox } from './mailbox.js';
import { listMembers } from './members.js';

const VIEWS = { unread: 'Unread', all: 'All mail', transcript: 'Transcript' };

function Transcript({ session }: { session: Session }): ReactNode {
  return (
    <div className="card padded stack">
      <Loaded query={useTranscript(session.id, session.lastActiveAt)}>
        {(lines) => (lines.length > 0 ? <LineList lines={lines} /> : <p className="muted">It has read nothing yet.</p>)}
      </Loaded>
    </div>
  );
}

function Member({ session }: { session: Session }): ReactNode {
  const { client, isAdmin } = useAccount();
  const [view, setView] = useState<keyof typeof VIEWS>(session.unread > 0 ? 'unread' : 'all');
  return (
    <div className="stack">
      <div className="row">
        <h2>{session.address}</h2>
        <StatusBadge status={session.state} />
        <span className="grow">{session.run && <Link to={runPath(session.run)}>View its run</Link>}</span>
        <Segmented label="Show" options={VIEWS} value={view} onChange={setView} />
        {(isAdmin || session.user !== null) && (
          <ConfirmButton
            label="Reset"
            icon={Eraser}
            question={`Reset ${session.agent}?`}
            onConfirm={() => client.sessions.delete(session.id)}
          >
            Its transcript is deleted and its unread mail is refused. Its next mail starts it afresh. The team’s memory
            stays.
          </ConfirmButton>
        )}
      </div>
      {view === 'transcript' ? (
        <Transcript session={session} />
      ) : (
        <Mailbox session={session} status={view === 'unread' ? 'waiting' : undefined} />
      )}
    </div>
  );
}

function Roster({ team, sessions }: { team: DraftView<'team'>; sessions: Session[] }): ReactNode {
  const [chosen, setChosen] = useState(team.lead);
  // One who has left the roster may still have a session.
  const all = [team.lead, ...(team.members ?? []), ...sessions.map(({ agent }) => agent)];
  const names = [...new Map(all.map((name) => [foldName(name), name])).values()];
  const sessionOf = (name: string): Session | undefined => sessions.find(({ agent }) => sameName(agent, name));
  const current = sessionOf(chosen);
  return (
    <div className="master-detail">
      <div className="pick-list" role="group" aria-label="Members">
        {names.map((name) => {
          const session = sessionOf(name);
          return (
            <button key={name} type="button" aria-current={sameName(name, chosen)} onClick={() => setChosen(name)}>
              <StatusIcon status={session?.state ?? 'idle'} />
              <span className="grow">
                <span className="name clip">{name}</span>
                <span className="muted small clip">
                  {sameName(name, team.lead) && 'Lead · '}
                  {session ? STATUSES[session.state].label : 'Not started'}
                </span>
              </span>
              {!!session?.unread && <Badge tone="warn">{session.unread} unread</Badge>}
            </button>
          );
        })}
      </div>
      {current ? (
        <Member key={current.id} session={current} />
      ) : (
        <div className="card">
          <Empty icon={Moon} tone="neutral" title={`${chosen} has not started`}>
            A member gets its mailbox and transcript with its first mail.
          </Empty>
        </div>
      )}
    </div>
  );
}

export function MembersTab({
  team,
  instance,
  picker,
}: {
  team: DraftView<'team'>;
  instance: SpaceQuery;
  picker: ReactNode;
}): ReactNode {
  const { client } = useAccount();
  const members = useQuery({
    queryKey: ['members', team.name, instance],
    queryFn: () => listMembers(client, team.name, instance),
    refetchInterval: REFRESH_MS,
  });
  return (
    <>
      <div className="row">{picker}</div>
      <Loaded query={members}>{(sessions) => <Roster key={team.name} team={team} sessions={sessions} />}</Loaded>
    </>
  );
}
