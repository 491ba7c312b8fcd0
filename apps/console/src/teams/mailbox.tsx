import { MailOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Mail, Session } from '#core/api/sessions';
import { useAccount } from '../app/account.js';
import { runPath } from '../lib/paths.js';
import { REFRESH_MS } from '../lib/queries.js';
import { Badge } from '../ui/badge.js';
import { ConfirmButton } from '../ui/dialog-button.js';
import { Paged } from '../ui/paged.js';
import { Empty } from '../ui/states.js';
import { actionsColumn, type Column, Excerpt, Table } from '../ui/table.js';
import { Time } from '../ui/time.js';

function MailStatus({ status, delivery }: Mail): ReactNode {
  if (status === 'waiting') return <Badge tone="warn">{delivery === 'queue' ? 'Queued' : 'Unread'}</Badge>;
  return status === 'read' ? <Badge tone="good">Read</Badge> : <Badge>Withdrawn</Badge>;
}

function MailCell({ id, run, from, message }: Mail): ReactNode {
  return (
    <>
      <Link className="name" to={runPath(run, id)}>
        {from}
      </Link>
      <Excerpt text={message} />
    </>
  );
}

export function Mailbox({ session: { id, agent }, status }: { session: Session; status?: 'waiting' }): ReactNode {
  const { sessions } = useAccount().client;
  const columns: Column<Mail>[] = [
    { header: 'Mail', cell: (mail) => <MailCell {...mail} /> },
    { header: 'Status', width: 116, cell: (mail) => <MailStatus {...mail} /> },
    { header: 'Sent', width: 116, cell: ({ sentAt }) => <Time value={sentAt} /> },
    actionsColumn(
      120,
      (mail) =>
        mail.status === 'waiting' &&
        mail.delivery === 'queue' && (
          <ConfirmButton
            label="Withdraw"
            question="Withdraw this mail?"
            onConfirm={() => sessions.withdrawMail(id, mail.id)}
          >
            {agent} will never read it, and its sender is told so.
          </ConfirmButton>
        ),
    ),
  ];
  return (
    <Paged queryKey={['mail', id, status]} listing={sessions.mail(id, { status })} refreshMs={REFRESH_MS}>
      {(mails) => (
        <Table
          label="Mailbox"
          columns={columns}
          rows={mails}
          keyOf={(mail) => mail.id}
          empty={<Empty icon={MailOpen} tone="neutral" title={status ? 'No unread mail' : 'No mail'} />}
        />
      )}
    </Paged>
  );
}
