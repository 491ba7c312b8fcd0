import { type Finding, errorsIn } from '#catalog/findings';
import type { Offered } from '#catalog/references';
import { readSettings } from '#catalog/read-settings';
import { loadWorkspace, type Workspace } from '#catalog/workspace/load';
import { messageOf } from '#core/errors';
import type { Settings } from '#core/settings';

/** Checks a workspace and its settings without a server. It imports the tool modules, to learn their tools' names. */
export async function check(directory: string, variables = process.env): Promise<Workspace> {
  const { settings, findings } = readSettings(variables, directory);
  const offered = errorsIn(findings).length > 0 ? {} : await offeredBy(settings, findings);
  const workspace = loadWorkspace(directory, offered);
  return { ...workspace, findings: [...findings, ...workspace.findings] };
}

async function offeredBy(settings: Settings, findings: Finding[]): Promise<Offered> {
  const mcpServers = Object.keys(settings.mcpServers);
  if (settings.toolModules.length === 0) return { mcpServers, tools: [] };
  const { loadToolModules } = await import('#tools/tool-modules');
  try {
    return { mcpServers, tools: (await loadToolModules(settings)).map(({ tool }) => tool.name) };
  } catch (error) {
    findings.push({ file: 'baton.json', path: 'toolModules', message: messageOf(error) });
    return { mcpServers };
  }
}
