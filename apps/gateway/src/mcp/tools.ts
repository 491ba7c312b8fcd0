// Agents and flows as MCP tools.
import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { IsNotEmpty, IsString } from 'class-validator';
import { Field } from '#catalog/validation/field';
import { type JsonSchema, mapOf, scalar } from '#catalog/validation/shapes';
import type { FlowParamDocument, ParamValue } from '#core/documents';
import { hashedToolName, TOOL_NAME } from '#tools/tool-names';
import type { Callable } from '../callables/callables.js';

const INPUT = 'The task, complete in itself: nothing else of your conversation is seen, and no question can be asked.';
const SCHEMA_TYPES = { int: 'integer', string: 'string', bool: 'boolean' };

export class ToolArguments {
  @Field(INPUT, { required: true })
  @IsNotEmpty()
  @IsString()
  input!: string;

  @Field("The flow's params.", { shape: mapOf(scalar) })
  params?: Record<string, ParamValue>;
}

/** Clients pass it on to their models, so it has to be one that providers accept. */
export function toolNameOf({ id }: Callable): string {
  return TOOL_NAME.test(id) ? id : hashedToolName(id.replace(/^(?=[\d-])/, '_'), id);
}

function objectSchema(properties: Record<string, JsonSchema>, required: string[]): Tool['inputSchema'] {
  return { type: 'object', properties, required, additionalProperties: false };
}

function paramSchema({ type, min, max, ...rest }: FlowParamDocument): JsonSchema {
  return { type: SCHEMA_TYPES[type], ...rest, ...(type === 'int' && { minimum: min, maximum: max }) };
}

function inputSchemaOf(callable: Callable): Tool['inputSchema'] {
  const input = { type: 'string', description: INPUT };
  const params = Object.entries((callable.kind === 'flow' && callable.document.params) || {});
  if (params.length === 0) return objectSchema({ input }, ['input']);
  const needed = params.filter(([, param]) => param.default === undefined).map(([name]) => name);
  const schema = objectSchema(Object.fromEntries(params.map(([name, param]) => [name, paramSchema(param)])), needed);
  return objectSchema({ input, params: schema }, needed.length > 0 ? ['input', 'params'] : ['input']);
}

export function toTool(callable: Callable): Tool {
  const { kind, name, document } = callable;
  const { displayName = name, description = `Runs the ${kind} ${name}.`, useWhen } = document;
  return {
    name: toolNameOf(callable),
    title: displayName,
    description: useWhen ? `${description} Use when: ${useWhen}` : description,
    inputSchema: inputSchemaOf(callable),
  };
}
