import cliTruncate from 'cli-truncate';
import { createLogUpdate } from 'log-update';
import type { Run, RunEvent } from '#client/index';
import { RunTree } from '#core/run-tree';
import { say } from '../terminal/say.js';
import { count, duration, paint } from '../terminal/text.js';
import { tokensIn } from './describe.js';
import { fit, layOut, lineOf, type Row } from './tree-lines.js';
import type { RunView } from './view.js';

const FRAME_MS = 100;
/** How much of the text that a model is writing stays in view. */
const TAIL_LENGTH = 48;

/** For a terminal: the run's tree, redrawn in place. */
export class LiveTree implements RunView {
  private readonly tree = new RunTree();
  private readonly screen = createLogUpdate(process.stderr, { showCursor: true });
  private readonly timer = setInterval(() => this.draw(), FRAME_MS);
  /** By session: the text being written, and the tool calls that are open. */
  private readonly writing = new Map<string, string>();
  private readonly calls = new Map<string, Map<string, string>>();
  /** Times are on the gateway's clock, which need not agree with this one. */
  private readonly clockOffset: number;
  private tokens = 0;
  private suspensions = 0;

  constructor(private readonly run: Run) {
    this.clockOffset = Date.parse(run.createdAt) - Date.now();
  }

  show(event: RunEvent): void {
    this.tree.apply(event);
    const { type, data } = event;
    if (type === 'delta') {
      this.writing.set(data.session, ((this.writing.get(data.session) ?? '') + data.text).slice(-TAIL_LENGTH));
    } else if (type === 'delta.reset' || type === 'message') {
      this.writing.delete(data.session);
    } else if (type === 'tool.called') {
      this.calls.set(data.session, (this.calls.get(data.session) ?? new Map()).set(data.id, data.name));
    } else if (type === 'tool.returned') {
      this.calls.get(data.session)?.delete(data.id);
    }
    if (type === 'message' && data.usage) this.tokens += tokensIn(data.usage);
  }

  suspend(): () => void {
    if (this.suspensions++ === 0) this.screen.clear();
    return () => this.suspensions--;
  }

  /** Leaves the whole tree on the screen, however long it is. */
  close(): void {
    clearInterval(this.timer);
    this.screen.clear();
    for (const row of layOut(this.tree.pieces)) say(this.clip(this.lineOf(row)));
  }

  private draw(): void {
    if (this.suspensions > 0) return;
    const rows = layOut(this.tree.pieces);
    const shown = fit(rows, Math.max(1, (process.stderr.rows || 24) - 3));
    const footer = [
      duration(this.now() - Date.parse(this.run.createdAt)),
      count(this.tokens, 'token'),
      shown.length < rows.length && `${rows.length - shown.length} more not shown`,
      'Ctrl-C cancels',
    ];
    const lines = [...shown.map((row) => this.lineOf(row)), paint('dim', footer.filter(Boolean).join(' · '))];
    this.screen(lines.map((line) => this.clip(line)).join('\n'));
  }

  private lineOf(row: Row): string {
    const { session } = row.piece;
    const tools = [...new Set(this.calls.get(session)?.values())].join(', ');
    return lineOf(row, this.now(), this.writing.get(session) ?? (tools && `→ ${tools}`));
  }

  private clip(line: string): string {
    return cliTruncate(line, (process.stderr.columns || 80) - 1);
  }

  private now(): number {
    return Date.now() + this.clockOffset;
  }
}
