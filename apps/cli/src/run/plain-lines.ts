import type { Run, RunEvent } from '#client/index';
import { RunTree } from '#core/run-tree';
import { say } from '../terminal/say.js';
import { count, duration, oneLine } from '../terminal/text.js';
import { handOff, outcome, tokensIn } from './describe.js';
import type { RunView } from './view.js';

/** Agents that mail each other can go on for hundreds of levels. */
const DEEPEST_INDENT = 24;

/** For a pipe or a log: one line when a piece of work starts and one when it ends, indented by its depth. */
export class PlainLines implements RunView {
  private readonly tree = new RunTree();
  private readonly indents = new Map<string | null, string>();

  constructor(run: Run) {
    say(`Run ${run.id} started.`);
  }

  show(event: RunEvent): void {
    this.tree.apply(event);
    const { type, data } = event;
    if (type === 'work.started') {
      const parent = this.indents.get(data.parent);
      this.indents.set(data.id, parent === undefined ? '' : `${parent}  `.slice(0, DEEPEST_INDENT));
      // A mail's delivery is known only from the event that follows.
      if (data.kind !== 'mail') say(`${this.label(data.id)} started`);
    } else if (type === 'mail.sent' && this.tree.pieces.get(data.id)?.kind === 'mail') {
      say(`${this.label(data.id)} sent`);
    } else if (type === 'work.ended') {
      const details = [count(tokensIn(data.usage), 'token'), outcome(data)].filter(Boolean).join(', ');
      say(`${this.label(data.id) ?? oneLine(data.target)} ${data.status} in ${duration(data.durationMs)}, ${details}`);
    }
  }

  suspend(): () => void {
    return () => {};
  }

  close(): void {}

  private label(id: string): string | undefined {
    const piece = this.tree.pieces.get(id);
    const how = piece && handOff(piece);
    return piece && `${this.indents.get(id)}${oneLine(piece.target)}${how && ` (${how})`}`;
  }
}
