import { isRecord, parseJson } from '../json.js';
import type { RequestBody } from './scripted-request.js';

const TOOL_NAME = /^[\w-]{1,64}$/;
const ROLES = ['system', 'developer', 'user', 'assistant', 'tool'];

/** The first thing in a request that some real provider refuses. */
export function objectionTo(body: RequestBody | undefined): string | undefined {
  if (!isRecord(body)) return 'the body is not a JSON object';
  if (!body.model) return 'there is no model';
  if (!Array.isArray(body.messages) || body.messages.length === 0) return 'there are no messages';
  if (body.stream_options && !body.stream) return 'stream_options needs stream';
  return objectionToTools(body) ?? objectionToMessages(body);
}

function objectionToTools({ tools, tool_choice }: RequestBody): string | undefined {
  if (!tools) return tool_choice ? 'tool_choice needs tools' : undefined;
  if (tools.length === 0) return 'the list of tools is empty';
  const names = new Set<string>();
  for (const { function: tool } of tools) {
    if (!TOOL_NAME.test(tool.name)) return `"${tool.name}" is not a valid tool name`;
    if (names.has(tool.name)) return `two tools are named "${tool.name}"`;
    if (tool.parameters && tool.parameters.type !== 'object') return `the parameters of "${tool.name}" are no object`;
    names.add(tool.name);
  }
  return undefined;
}

function objectionToMessages({ messages }: RequestBody): string | undefined {
  const used = new Set<string>();
  const awaited = new Set<string>();
  for (const [position, message] of messages.entries()) {
    const where = `message ${position}`;
    if (!ROLES.includes(message.role)) return `${where} has the role "${message.role}"`;
    if (message.role === 'system' && position > 0) return `${where} is a system message, which must come first`;
    if (message.role === 'tool') {
      if (!awaited.delete(message.tool_call_id)) return `${where} answers no open call: ${message.tool_call_id}`;
    } else if (awaited.size > 0) {
      return `${where} comes before the result of ${[...awaited].join(', ')}`;
    }
    const calls = message.role === 'assistant' ? message.tool_calls : undefined;
    if (calls?.length === 0) return `${where} has an empty list of tool calls`;
    if (!calls && (message.content ?? null) === null) return `${where} has no content`;
    for (const { id, function: called } of calls ?? []) {
      if (!id || used.has(id)) return `${where} has a call whose id is missing or was used before`;
      if (typeof called.arguments !== 'string' || !isRecord(parseJson(called.arguments))) {
        return `the arguments of ${id} are not the JSON text of an object`;
      }
      used.add(id);
      awaited.add(id);
    }
  }
  return awaited.size > 0 ? `there is no result for ${[...awaited].join(', ')}` : undefined;
}
