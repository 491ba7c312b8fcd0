import type { BatonClient, Mode, Run, Session } from '#client/index';
import type { Named } from '#core/catalog';
import { sameName } from '#core/names';
import type { Account } from '../app/account.js';
import { listMembers } from '../teams/members.js';
import type { Line } from '../transcript/lines.js';
import { fetchTranscript } from '../transcript/use-transcript.js';
import type { ChatRun } from './chat-items.js';

/** How a chat stood when it was opened. */
export interface Past {
  session?: string;
  history: Line[];
  /** Those that were open, oldest first. */
  runs: ChatRun[];
}

/** A team's lead has one lasting session, so a chat with a team always goes on with that. */
async function findSession(
  client: BatonClient,
  { kind, name }: Named,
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

/** The latest of this user's, oldest first. */
async function openRuns({ client, me: { tenant, user } }: Account, target: string): Promise<Run[]> {
  const pages = await Promise.all(
    (['running', 'waiting'] as const).map((status) => client.runs.list({ tenant, user, target, status }).page()),
  );
  return pages.flatMap(({ items }) => items).sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
}

export async function fetchPast(account: Account, target: Named, mode: Mode, sessionId?: string): Promise<Past> {
  const session = await findSession(account.client, target, mode, sessionId);
  if (!session && target.kind !== 'flow') return { history: [], runs: [] };
  // A run stays open while its session is idle and waits for a Result, so the session alone does not tell.
  const open = (await openRuns(account, target.name)).filter((run) =>
    session ? run.session === session.id : run.mode === mode && run.agent === target.name,
  );
  const runs = new Map(open.map(({ id, session: its }) => [id, { id, session: its }]));
  if (session?.run) runs.set(session.run, { id: session.run, session: session.id });
  return {
    session: session?.id,
    history: session ? await fetchTranscript(account.client, session.id) : [],
    runs: [...runs.values()],
  };
}
