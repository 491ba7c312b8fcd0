import type { AssistantMessage } from '../chat.js';
import { callsOf, type Entry } from '../transcript.js';

/** The message as it goes into the transcript at `index`. Strict providers refuse a call id that was used before. */
export function storable(message: AssistantMessage, earlier: readonly Entry[], index: number): AssistantMessage {
  if (!message.tool_calls?.length) return { ...message, tool_calls: undefined };
  const used = new Set(earlier.flatMap((entry) => callsOf(entry).map(({ id }) => id)));
  const calls = message.tool_calls.map((call, position) => {
    let { id } = call;
    for (let round = 0; used.has(id); round++) id = `call_${index}_${position}_${round}`;
    used.add(id);
    return { ...call, id };
  });
  return { ...message, tool_calls: calls };
}
