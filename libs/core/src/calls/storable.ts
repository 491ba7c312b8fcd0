import type { AssistantMessage, ToolCall } from '../chat.js';
import { callsOf, type Entry } from '../transcript.js';
import { parseArguments } from './arguments.js';

const TOOL_NAME = /^[\w-]{1,64}$/;

/**
 * The message as it goes into the transcript, which every later request repeats. Strict providers refuse one with a
 * call id that was used before, a name that no tool could have, or arguments that are not a JSON object.
 */
export function storable(message: AssistantMessage, earlier: readonly Entry[], index: number): AssistantMessage {
  if (!message.tool_calls?.length) return { ...message, tool_calls: undefined };
  const used = new Set(earlier.flatMap((entry) => callsOf(entry).map(({ id }) => id)));
  const calls = message.tool_calls.map((call, position): ToolCall => {
    let { id } = call;
    for (let round = 0; used.has(id); round++) id = `call_${index}_${position}_${round}`;
    used.add(id);
    const { name, arguments: text } = call.function;
    return {
      ...call,
      id,
      function: {
        name: TOOL_NAME.test(name) ? name : 'unknown_tool',
        arguments: parseArguments(text) ? text : JSON.stringify({ invalid_json: text }),
      },
    };
  });
  return { ...message, tool_calls: calls };
}
