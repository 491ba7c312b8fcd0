import type { OutsideTool } from '../outside-tool.js';

/** `t`: to be run. `s`: started. `w`: waits for other work, or for approval. `d`: done. */
export type CallState = 't' | 's' | 'w' | 'd';

export interface OrderedCall {
  state: CallState;
  tool?: Pick<OutsideTool, 'lane' | 'readOnly'>;
}

/**
 * The positions of the calls that may start now. Within a lane, reads run together, and anything else runs alone, in
 * call order: so a read that follows a write sees it.
 */
export function startable(calls: readonly OrderedCall[]): number[] {
  const busy = new Map<string, 'reading' | 'writing'>();
  return calls.flatMap(({ state, tool }, position) => {
    if (state === 'd') return [];
    const before = tool?.lane === undefined ? undefined : busy.get(tool.lane);
    if (tool?.lane !== undefined && before !== 'writing') busy.set(tool.lane, tool.readOnly ? 'reading' : 'writing');
    const isFree = before === undefined || (before === 'reading' && tool?.readOnly);
    return state === 't' && isFree ? [position] : [];
  });
}
