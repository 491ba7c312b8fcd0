import type { Run, RunEvent } from '#client/index';
import { say } from '../terminal/say.js';
import { count, duration, oneLine } from '../terminal/text.js';
import { handOff, outcome, tokensIn } from './describe.js';
import type { RunView } from './view.js';

/** For a pipe or a log: one line when a piece of work starts and one when it ends, indented by its depth. */
export class PlainLines implements RunView {
  private readonly open = new Map<string, { indent: string; label: string }>();

  constructor(run: Run) {
    say(`Run ${run.id} started.`);
  }

  show({ type, data }: RunEvent): void {
    if (type === 'work.started') {
      const parent = data.parent === null ? undefined : this.open.get(data.parent);
      const how = handOff(data);
      const label = oneLine(data.target) + (how && ` (${how})`);
      // Agents that mail each other can go on for hundreds of levels.
      const indent = parent ? `${parent.indent}  `.slice(0, 24) : '';
      this.open.set(data.id, { indent, label });
      say(`${indent}${label} started`);
    } else if (type === 'work.ended') {
      const { indent = '', label = oneLine(data.target) } = this.open.get(data.id) ?? {};
      const details = [count(tokensIn(data.usage), 'token'), outcome(data)].filter(Boolean).join(', ');
      say(`${indent}${label} ${data.status} in ${duration(data.durationMs)}, ${details}`);
    }
  }

  suspend(): () => void {
    return () => {};
  }

  close(): void {}
}
