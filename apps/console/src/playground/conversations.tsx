import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { useQuery } from '@tanstack/react-query';
import { Link } from 'react-router';
import type { Mode, Session } from '#client/index';
import { useAccount } from '../app/account.js';
import { playgroundPath } from '../lib/paths.js';
import { Button } from '../ui/button.js';
import { DialogButton } from '../ui/dialog-button.js';
import { Dialog } from '../ui/dialog.js';
import { Paged } from '../ui/paged.js';
import { Empty } from '../ui/states.js';
import { StatusIcon } from '../ui/status.js';
import { Time } from '../ui/time.js';

const AT_A_TIME = 12;

function FirstMessage({ id }: Session): ReactNode {
  const { client } = useAccount();
  const { data } = useQuery({
    queryKey: ['first message', id],
    queryFn: () => client.sessions.messages(id, { limit: 1 }).page(),
    staleTime: 'static',
  });
  return <span className="grow clip">{data?.items[0]?.content?.slice(0, 200) ?? '…'}</span>;
}

/** This user's earlier conversations with an agent. */
export function Conversations({ agent, mode }: { agent: string; mode: Mode }): ReactNode {
  const { client } = useAccount();
  const listing = client.sessions.list({ kind: 'conversation', agent, mode, limit: AT_A_TIME });
  return (
    <DialogButton label="History" icon={History}>
      {(close) => (
        <Dialog title={`Conversations with ${agent}`} wide onClose={close}>
          <Paged queryKey={['conversations', agent, mode]} listing={listing}>
            {(sessions) => (
              <div className="pick-list">
                {sessions.length === 0 && <Empty icon={History} tone="neutral" title="None yet in this mode" />}
                {sessions.map((session) => (
                  <Link
                    key={session.id}
                    to={playgroundPath({ kind: 'agent', name: agent }, mode, session.id)}
                    onClick={close}
                  >
                    <StatusIcon status={session.state} />
                    <FirstMessage {...session} />
                    <span className="muted small">
                      <Time value={session.lastActiveAt} />
                    </span>
                  </Link>
                ))}
              </div>
            )}
          </Paged>
          <div className="row end">
            <Button onClick={close}>Close</Button>
          </div>
        </Dialog>
      )}
    </DialogButton>
  );
}
