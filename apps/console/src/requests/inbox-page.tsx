import { Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useAccount } from '../app/account.js';
import { runPath } from '../lib/paths.js';
import { Page } from '../ui/page.js';
import { Empty, Loaded } from '../ui/states.js';
import { RequestCard } from './request-card.js';
import { MOST_REQUESTS, useRequests } from './use-requests.js';

export function InboxPage(): ReactNode {
  const { me, isAdmin } = useAccount();
  return (
    <Page title="Inbox" description="Questions and approvals that wait for you.">
      <Loaded query={useRequests()}>
        {(requests) => (
          <div className="stack">
            {requests.length === 0 && (
              <div className="card">
                <Empty icon={Inbox} title="Nothing waits for you">
                  When an agent has a question, or needs approval to call a tool, it appears here.
                </Empty>
              </div>
            )}
            {requests.map((request) => (
              <RequestCard key={request.id} request={request}>
                {(isAdmin || request.user === me.user) && (
                  <Link className="small" to={runPath(request.run)}>
                    View run
                  </Link>
                )}
              </RequestCard>
            ))}
            {requests.length === MOST_REQUESTS && <p className="muted">More appear as you reply to these.</p>}
          </div>
        )}
      </Loaded>
    </Page>
  );
}
