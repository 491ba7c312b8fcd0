import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo, useState } from 'react';
import type { DefinitionSummary, Mode, StartRun } from '#client/index';
import { useAccount } from '../app/account.js';
import { KINDS } from '../catalog/kinds.js';
import { useRunViews } from '../runs/use-run-views.js';
import { Empty, Loaded } from '../ui/states.js';
import { ChatLog } from './chat-log.js';
import { Composer } from './composer.js';
import { FlowParams, type Params } from './flow-params.js';
import { fetchPast, type Past } from './past.js';
import { useStickToEnd } from './use-stick-to-end.js';

interface ChatProps {
  target: DefinitionSummary;
  mode: Mode;
  /** The conversation to go on with. Only its first value counts. */
  session?: string;
  onSession: (id: string) => void;
}

function OpenChat({ target, mode, past, onSession }: Omit<ChatProps, 'session'> & { past: Past }): ReactNode {
  const { client } = useAccount();
  const { kind, name, description } = target;
  const [runs, setRuns] = useState(past.runs);
  const [params, setParams] = useState<Params>({});
  const views = useRunViews(useMemo(() => runs.map(({ id }) => id), [runs]));
  const open = runs.filter(({ id }) => !views.get(id)?.ended && !views.get(id)?.refusal);
  const question = open
    .flatMap(({ id }) => views.get(id)?.requests ?? [])
    .find(({ type, session }) => type === 'question' && session === runs[0]?.session);
  const { content, scrollToEnd } = useStickToEnd();

  function destination(): Omit<StartRun, 'input'> {
    if (kind === 'flow') return { flow: name, params };
    if (kind === 'team') return { to: name };
    const session = past.session ?? runs[0]?.session;
    return session ? { session } : { agent: name };
  }

  async function send(input: string): Promise<void> {
    // The session reads nothing else until its question is answered.
    if (question) return void (await client.runs.answer(question, { answer: input }));
    const { id, session } = await client.runs.start({ ...destination(), input, mode });
    setRuns((earlier) => [...earlier, { id, session, input }]);
    scrollToEnd();
    if (kind === 'agent') onSession(session);
  }

  // The latest first: a task goes on for as long as any of its runs is open, and would pass to the next.
  async function stop(): Promise<void> {
    for (const { id } of open.toReversed()) await client.runs.cancel(id);
  }

  function invitation(): string {
    if (kind === 'flow') return `Give ${name} a task`;
    if (question) return `Answer ${question.agent}`;
    return open.length > 0 ? `Steer ${name}: it reads this at its next turn` : `Message ${name}`;
  }

  return (
    <>
      <div className="chat-scroll" tabIndex={0} role="log" aria-label="Conversation">
        <div ref={content} className="chat-column stack">
          {runs.length + past.history.length === 0 && (
            <Empty icon={KINDS[kind].icon} title={target.displayName ?? name}>
              {description}
            </Empty>
          )}
          <ChatLog mode={mode} history={past.history} runs={runs} views={views} open={open} />
        </div>
      </div>
      <div className="chat-column">
        <Composer placeholder={invitation()} onSend={send} onStop={open.length > 0 ? stop : undefined}>
          {kind === 'flow' && <FlowParams name={name} mode={mode} value={params} onChange={setParams} />}
        </Composer>
      </div>
    </>
  );
}

export function Chat({ session: firstSession, ...chat }: ChatProps): ReactNode {
  const account = useAccount();
  const { target, mode } = chat;
  const [{ id, openedAt }] = useState(() => ({ id: firstSession, openedAt: Date.now() }));
  const past = useQuery({
    queryKey: ['chat', target.kind, target.name, mode, id, openedAt],
    queryFn: () => fetchPast(account, target, mode, id),
    staleTime: 'static',
    gcTime: 0,
  });
  return <Loaded query={past}>{(loaded) => <OpenChat {...chat} past={loaded} />}</Loaded>;
}
