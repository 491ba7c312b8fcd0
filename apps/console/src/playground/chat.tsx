import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo, useState } from 'react';
import type { BatonClient, DefinitionSummary, Mode, Session, StartRun } from '#client/index';
import { sameName } from '#core/names';
import { useAccount } from '../app/account.js';
import { KINDS } from '../catalog/kinds.js';
import { LARGEST_PAGE } from '../lib/queries.js';
import { useRunViews } from '../runs/use-run-views.js';
import { listMembers } from '../teams/members.js';
import { type Line, linesOf } from '../transcript/lines.js';
import { Empty, Loaded } from '../ui/states.js';
import type { ChatRun } from './chat-items.js';
import { ChatLog } from './chat-log.js';
import { Composer } from './composer.js';
import { FlowParams, type Params } from './flow-params.js';
import { useStickToEnd } from './use-stick-to-end.js';

interface ChatProps {
  target: DefinitionSummary;
  mode: Mode;
  /** The conversation to go on with. Only its first value counts. */
  session?: string;
  onSession: (id: string) => void;
}

/** How the session stood when the chat was opened. */
interface Past {
  session?: Session;
  history: Line[];
}

/** A team's lead has one lasting session, so a chat with a team always goes on with that. */
async function findSession(
  client: BatonClient,
  { kind, name }: DefinitionSummary,
  mode: Mode,
  id?: string,
): Promise<Session | undefined> {
  if (kind !== 'team') return id === undefined ? undefined : client.sessions.get(id);
  const [{ lead }, members] = await Promise.all([
    client.teams.get(name, { mode }),
    listMembers(client, name, { mode }),
  ]);
  return members.find(({ agent }) => sameName(agent, lead));
}

function OpenChat({ target, mode, past, onSession }: Omit<ChatProps, 'session'> & { past: Past }): ReactNode {
  const { client } = useAccount();
  const { kind, name, description } = target;
  const [runs, setRuns] = useState<ChatRun[]>(
    past.session?.run ? [{ id: past.session.run, session: past.session.id }] : [],
  );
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
    const session = past.session?.id ?? runs[0]?.session;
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
  const { client } = useAccount();
  const { target, mode } = chat;
  const [{ id, openedAt }] = useState(() => ({ id: firstSession, openedAt: Date.now() }));
  const past = useQuery({
    queryKey: ['chat', target.kind, target.name, mode, id, openedAt],
    async queryFn(): Promise<Past> {
      const session = await findSession(client, target, mode, id);
      return {
        session,
        history: session ? linesOf(await client.sessions.messages(session.id, LARGEST_PAGE).all()) : [],
      };
    },
    staleTime: 'static',
    gcTime: 0,
  });
  return <Loaded query={past}>{(loaded) => <OpenChat {...chat} past={loaded} />}</Loaded>;
}
