import type { Run, RunEvent } from '#client/index';
import { isTerminal } from '../terminal/text.js';

/** Shows a run's progress on stderr. */
export interface RunView {
  show(event: RunEvent): void;
  /** Leaves the terminal to someone else, until the function that it returns is called. */
  suspend(): () => void;
  close(): void;
}

export async function openView(run: Run, quiet = false): Promise<RunView> {
  if (quiet) return { show() {}, suspend: () => () => {}, close() {} };
  if (isTerminal(process.stderr)) return new (await import('./live-tree.js')).LiveTree(run);
  return new (await import('./plain-lines.js')).PlainLines(run);
}
