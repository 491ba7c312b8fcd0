import type { RunEvent, StoredEvent, StoredEventData } from '#core/api/events';
import type { Piece, Run, UserRequest } from '#core/api/runs';
import { RunTree } from '#core/run-tree';
import type { Line } from '../transcript/lines.js';

/** `work` is the piece that the line belongs to. */
export type RunLine = Line & { session: string; work?: string; at: string };

/** What a run's events have told so far. */
export interface RunView {
  pieces: ReadonlyMap<string, Piece>;
  lines: RunLine[];
  /** The unfinished answer of each session. */
  streaming: ReadonlyMap<string, string>;
  requests: UserRequest[];
  ended?: Run;
}

/** Folds a run's events into what the pages show. */
export class RunLog {
  lastEventId?: string;
  ended?: Run;
  private readonly tree = new RunTree();
  private readonly lines = new Map<string, RunLine>();
  private readonly streaming = new Map<string, string>();
  private readonly requests = new Map<string, UserRequest>();
  private readonly unreadMail = new Map<string, StoredEventData['mail.sent']>();
  /** The piece that each session last spoke for. Its tool calls belong to that. */
  private readonly workOfSession = new Map<string, string>();
  /** Line keys by session and call id. Providers may use an id again in a later turn. */
  private readonly openCalls = new Map<string, string>();

  constructor(private readonly runId: string) {}

  apply(event: RunEvent): void {
    if (event.type === 'delta') {
      const { session, text } = event.data;
      this.streaming.set(session, (this.streaming.get(session) ?? '') + text);
    } else if (event.type === 'delta.reset') {
      this.streaming.delete(event.data.session);
    } else {
      this.lastEventId = event.id;
      this.tree.apply(event);
      this.record(event);
    }
  }

  /** Streamed text is not sent again after a gap, so what has come of it would be joined to the wrong words. */
  dropUnfinishedAnswers(): void {
    this.streaming.clear();
  }

  view(): RunView {
    return {
      pieces: new Map(this.tree.pieces),
      lines: [...this.lines.values()],
      streaming: new Map(this.streaming),
      requests: [...this.requests.values()],
      ended: this.ended,
    };
  }

  private record({ id, type, data }: StoredEvent): void {
    const key = `${this.runId}.${id}`;
    switch (type) {
      case 'message': {
        const { session, work, at, role, content } = data;
        if (role === 'assistant') this.streaming.delete(session);
        this.workOfSession.set(session, work);
        if (content) this.lines.set(key, { key, session, work, at, type: role, text: content });
        break;
      }
      case 'tool.called': {
        const { session, at, name, arguments: args } = data;
        this.openCalls.set(`${session} ${data.id}`, key);
        this.lines.set(key, {
          key,
          session,
          work: this.workOfSession.get(session),
          at,
          type: 'tool',
          name,
          arguments: args,
        });
        break;
      }
      case 'tool.returned': {
        const call = this.lines.get(this.openCalls.get(`${data.session} ${data.id}`) ?? '');
        if (call?.type === 'tool') this.lines.set(call.key, { ...call, result: data.result });
        break;
      }
      case 'mail.sent':
        this.unreadMail.set(data.id, data);
        break;
      case 'mail.read': {
        const mail = this.unreadMail.get(data.id);
        if (!mail) break;
        const { from, delivery, message: text } = mail;
        this.lines.set(key, {
          key,
          session: data.session,
          work: data.id,
          at: data.at,
          type: 'mail',
          from,
          delivery,
          text,
        });
        break;
      }
      case 'work.ended':
        if (data.status !== 'completed') this.streaming.delete(data.session);
        break;
      case 'request.opened':
        this.requests.set(data.id, data);
        break;
      case 'request.closed':
        this.requests.delete(data.id);
        break;
      case 'run.ended':
        this.ended = data;
        this.streaming.clear();
        this.requests.clear();
        break;
      default:
    }
  }
}
