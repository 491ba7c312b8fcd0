import { pathToFileURL } from 'node:url';
import { BUILT_IN_TOOLS } from '#core/calls/policy';
import { BatonError, messageOf } from '#core/errors';
import type { OutsideTool, ToolContext } from '#core/outside-tool';
import type { Settings } from '#core/settings';
import { guardedRun } from './guarded-run.js';
import { compileCheck, parametersOf } from './schemas.js';
import { byName, MCP_PREFIX, TOOL_NAME } from './tool-names.js';

/** One element of a tool module's default export. */
interface ToolDefinition {
  name: string;
  description: string;
  parameters?: Record<string, unknown>;
  readOnly?: boolean;
  repeatable?: boolean;
  run(args: unknown, context: ToolContext): unknown;
}

export interface ModuleTool {
  tool: OutsideTool;
  tenants: string[];
  path: string;
}

/** Gives the tools sorted by name, or throws one error that lists every problem. */
export async function loadToolModules({ toolModules, toolSeconds }: Settings): Promise<ModuleTool[]> {
  const loaded: ModuleTool[] = [];
  const problems: string[] = [];
  for (const { path, tenants } of toolModules) {
    const definitions = await importDefinitions(path).catch((error: unknown) => {
      problems.push(`${path}: ${messageOf(error)}`);
      return [];
    });
    for (const [position, definition] of definitions.entries()) {
      try {
        const tool = toolOf(definition, toolSeconds);
        const twin = loaded.find((other) => other.tool.name === tool.name && overlap(other.tenants, tenants));
        if (twin) throw new Error(`${twin.path} already has a tool of that name`);
        loaded.push({ tool, tenants, path });
      } catch (error) {
        problems.push(`${path}: tool ${JSON.stringify(definition?.name ?? position + 1)}: ${messageOf(error)}`);
      }
    }
  }
  if (problems.length > 0) throw new BatonError('invalid_tool_module', problems.join('\n'));
  return loaded.sort((a, b) => byName(a.tool, b.tool));
}

async function importDefinitions(path: string): Promise<ToolDefinition[]> {
  const module = (await import(pathToFileURL(path).href)) as { default?: unknown };
  if (Array.isArray(module.default)) return module.default as ToolDefinition[];
  throw new Error('the default export must be a list of tools: [{ name, description, parameters, run }]');
}

function toolOf(definition: ToolDefinition, toolSeconds: number): OutsideTool {
  const problem = problemWith(definition);
  if (problem) throw new Error(problem);
  const parameters = parametersOf(definition.parameters ?? {});
  const run = async (args: unknown, context: ToolContext): Promise<string> => {
    const result = await definition.run(args, context);
    return typeof result === 'string' ? result : (JSON.stringify(result) ?? 'null');
  };
  return {
    name: definition.name,
    description: definition.description,
    parameters,
    readOnly: definition.readOnly ?? false,
    repeatable: definition.repeatable ?? false,
    check: compileCheck(parameters),
    run: guardedRun(run, toolSeconds),
  };
}

function problemWith(definition: ToolDefinition): string | undefined {
  if (typeof definition !== 'object' || definition === null) return 'it must be an object';
  const { name, description, parameters, run } = definition;
  if (typeof name !== 'string' || !TOOL_NAME.test(name)) {
    return 'providers only accept a "name" of at most 64 letters (a-z, A-Z), digits, _ and -, starting with a letter or _';
  }
  if (BUILT_IN_TOOLS.some((builtIn) => builtIn === name)) return 'a built-in tool has that name';
  if (name.startsWith(MCP_PREFIX)) return `names that start with ${MCP_PREFIX} are kept for MCP servers`;
  if (typeof description !== 'string') return '"description" must be a string';
  if (typeof run !== 'function') return '"run" must be a function';
  if (parameters !== undefined && !isObjectSchema(parameters)) {
    return '"parameters" must be a JSON Schema of an object: { "type": "object", "properties": { ... } }';
  }
  const badFlag = (['readOnly', 'repeatable'] as const).find(
    (flag) => typeof (definition[flag] ?? false) !== 'boolean',
  );
  return badFlag && `"${badFlag}" must be true or false`;
}

/** A Zod schema also has `type: 'object'`, but it is made of functions. */
function isObjectSchema(parameters: Record<string, unknown> | null): boolean {
  if (typeof parameters !== 'object' || parameters === null || Array.isArray(parameters)) return false;
  return (parameters.type ?? 'object') === 'object' && typeof parameters.parse !== 'function';
}

function overlap(a: string[], b: string[]): boolean {
  return a.includes('*') || b.includes('*') || a.some((tenant) => b.includes(tenant));
}
