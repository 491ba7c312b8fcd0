import { useMutation } from '@tanstack/react-query';
import { MessageCircleQuestion, ShieldQuestion } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isAmong } from '#core/access';
import type { Reply, UserRequest } from '#core/api/runs';
import { useAccount } from '../app/account.js';
import { formatJson } from '../lib/format.js';
import { Button } from '../ui/button.js';
import { Markdown } from '../ui/markdown.js';
import { ErrorNotice } from '../ui/states.js';
import { Time } from '../ui/time.js';
import { Verbatim } from '../ui/verbatim.js';

function ReplyForm({ request }: { request: UserRequest }): ReactNode {
  const { client } = useAccount();
  const [text, setText] = useState('');
  const reply = useMutation({ mutationFn: (body: Reply) => client.runs.answer(request, body) });
  const disabled = reply.isPending || reply.isSuccess;
  const isQuestion = request.type === 'question';
  const label = isQuestion ? 'Your answer' : 'Reason (optional)';
  const decide = (approved: boolean): void => reply.mutate({ approved, reason: text || undefined });
  return (
    <>
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          if (isQuestion) reply.mutate({ answer: text });
        }}
      >
        <input
          className="input grow"
          aria-label={label}
          placeholder={label}
          required={isQuestion}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        {isQuestion ? (
          <Button type="submit" variant="primary" disabled={disabled}>
            Answer
          </Button>
        ) : (
          <>
            <Button variant="danger" disabled={disabled} onClick={() => decide(false)}>
              Deny
            </Button>
            <Button variant="primary" disabled={disabled} onClick={() => decide(true)}>
              Approve
            </Button>
          </>
        )}
      </form>
      <ErrorNotice error={reply.error} />
    </>
  );
}

interface RequestCardProps {
  request: UserRequest;
  /** The run's tenant, if it may be another than the viewer's. */
  tenant?: string;
  children?: ReactNode;
}

export function RequestCard({ request, tenant, children }: RequestCardProps): ReactNode {
  const { me } = useAccount();
  const isQuestion = request.type === 'question';
  const audience = isQuestion ? [`user:${request.user}`] : request.approvers;
  const mayReply = (tenant ?? me.tenant) === me.tenant && isAmong(me, audience);
  const title = isQuestion ? `${request.agent} has a question` : `${request.agent} wants to call ${request.tool}`;
  return (
    <section className="card padded request" data-tone="warn" aria-label={title}>
      <header className="row">
        {isQuestion ? <MessageCircleQuestion className="toned" /> : <ShieldQuestion className="toned" />}
        <span className="name grow">{title}</span>
        <span className="muted small">
          {request.user !== me.user && `For ${request.user} · `}Expires <Time value={request.expiresAt} />
        </span>
        {children}
      </header>
      {isQuestion ? <Markdown text={request.question} /> : <Verbatim code text={formatJson(request.arguments)} />}
      {mayReply ? <ReplyForm request={request} /> : <p className="muted">Waiting for {audience.join(' or ')}.</p>}
    </section>
  );
}
