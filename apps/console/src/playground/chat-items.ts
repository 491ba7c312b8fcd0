import type { Piece } from '#core/api/runs';
import type { RunView } from '../runs/run-log.js';
import type { Line } from '../transcript/lines.js';

/** A run of the chat. Its input is known only if this page sent it. */
export interface ChatRun {
  id: string;
  session: string;
  input?: string;
}

export type ChatItem =
  | Line
  /** Work that the session handed off, with nothing said in between. */
  | { key: string; type: 'hand-offs'; run: string; pieces: Piece[] }
  | { key: string; type: 'end'; run: string };

const HAND_OFF_TOOLS = ['delegate', 'Delegate', 'SubTask', 'Mail', 'FlowTrigger'];

type Timed = ChatItem & { at: string };

/** A call that starts work is shown as that work. A refusal has no `target`, and started none. */
function startsWork(line: Line): boolean {
  if (line.type !== 'tool' || !HAND_OFF_TOOLS.includes(line.name)) return false;
  return !line.result?.startsWith('{"status":"failed","error"');
}

function itemsOfRun({ id: run, session }: ChatRun, { lines, pieces, ended }: RunView): Timed[] {
  const own = lines.filter((line) => line.session === session && !startsWork(line));
  const handedOff = [...pieces.values()].filter(
    ({ kind, parent }) => kind !== 'result' && pieces.get(parent ?? '')?.session === session,
  );
  const items: Timed[] = [
    ...own,
    ...handedOff.map((piece): Timed => ({
      key: piece.id,
      type: 'hand-offs',
      run,
      pieces: [piece],
      at: piece.startedAt,
    })),
  ];
  // A flow reads and says nothing itself.
  const [root] = pieces.values();
  if (root && handedOff[0]?.kind === 'step') {
    items.unshift({ key: root.id, type: 'user', text: root.prompt ?? '', at: root.startedAt });
    if (ended?.output) items.push({ key: `${run}.output`, type: 'assistant', text: ended.output, at: ended.endedAt! });
  }
  return ended ? [...items, { key: `${run}.end`, type: 'end', run, at: ended.endedAt! }] : items;
}

/** What the runs have done in the chat's session, in the order of time: a message that steers overlaps the one before. */
export function chatItems(runs: ChatRun[], views: ReadonlyMap<string, RunView>): ChatItem[] {
  const timed = runs.flatMap((run) => (views.has(run.id) ? itemsOfRun(run, views.get(run.id)!) : []));
  const items: ChatItem[] = [];
  for (const item of timed.sort(
    (a, b) => Date.parse(a.at) - Date.parse(b.at) || Number(a.type === 'end') - Number(b.type === 'end'),
  )) {
    const last = items.at(-1);
    if (item.type === 'hand-offs' && last?.type === 'hand-offs' && last.run === item.run)
      last.pieces.push(...item.pieces);
    else items.push(item);
  }
  return items;
}

/** Whether the session has yet to read the run's input. */
export function isUnread({ session }: ChatRun, view: RunView | undefined): boolean {
  return !view || (view.pieces.size < 2 && !view.lines.some((line) => line.session === session));
}

/** The transcript up to the input of a run that was open when it was fetched. The run's events tell the rest. */
export function historyBefore(history: Line[], first: ChatItem | undefined): Line[] {
  if (!first || !('text' in first)) return history;
  const start = history.findLastIndex((line) => line.type === first.type && 'text' in line && line.text === first.text);
  return start < 0 ? history : history.slice(0, start);
}
