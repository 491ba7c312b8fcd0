import { LRUCache } from 'lru-cache';
import type { Offerings } from '#core/api/admin';
import { coversTool } from '#core/calls/policy';
import { namesIn } from '#core/catalog';
import type { AgentDocument } from '#core/documents';
import { listsName } from '#core/names';
import type { OutsideTool } from '#core/outside-tool';
import type { Settings } from '#core/settings';
import { log } from '#service/log';
import { McpServer } from './mcp/server.js';
import type { ModuleTool } from './tool-modules.js';
import { byName, MCP_PREFIX } from './tool-names.js';

/** What one tenant gets for one pair of `tools` and `mcpServers`. */
interface Selection {
  fromModules: OutsideTool[];
  servers: McpServer[];
  tools: readonly OutsideTool[];
}

const NO_TOOLS: readonly OutsideTool[] = [];
const SELECTIONS_KEPT = 10_000;

/** The operator's tool modules and MCP servers, and which of them an agent gets. */
export class Toolbox {
  private readonly selections = new LRUCache<string, Selection>({ max: SELECTIONS_KEPT });
  private readonly reviewed = new WeakSet<AgentDocument>();

  private constructor(
    private readonly moduleTools: ModuleTool[],
    private readonly servers: McpServer[],
  ) {}

  /** Loads the tool modules, and throws a `BatonError` if one is bad. MCP servers are left alone until first used. */
  static async open(settings: Settings, variables: NodeJS.ProcessEnv): Promise<Toolbox> {
    const hasModules = settings.toolModules.length > 0;
    const moduleTools = hasModules ? await (await import('./tool-modules.js')).loadToolModules(settings) : [];
    const servers = Object.entries(settings.mcpServers).map(
      ([name, entry]) => new McpServer(name, entry, settings, variables),
    );
    return new Toolbox(moduleTools, servers.sort(byName));
  }

  /**
   * Module tools by name, then each server's by name. It is the same array every time,
   * except that it grows when a server that could not be reached answers at last.
   */
  async toolsFor(tenant: string, agent: AgentDocument): Promise<readonly OutsideTool[]> {
    if (!agent.tools?.length && !agent.mcpServers?.length) return NO_TOOLS;
    const selection = this.select(tenant, agent);
    if (selection.servers.length === 0) return selection.tools;
    const lists = await Promise.all(selection.servers.map((server) => server.tools()));
    const count = lists.reduce((sum, list) => sum + list.length, selection.fromModules.length);
    if (count > selection.tools.length) selection.tools = [...selection.fromModules, ...lists.flat()];
    if (lists.every((list) => list.length > 0)) this.reviewApprovals(tenant, agent, selection.tools);
    return selection.tools;
  }

  offerings(tenant: string): Pick<Offerings, 'tools' | 'mcpServers'> {
    const { fromModules, servers } = this.select(tenant, { tools: '*', mcpServers: '*' });
    return {
      tools: fromModules.map(({ name, description }) => ({ name, description })),
      mcpServers: servers.map(({ name }) => name),
    };
  }

  async close(): Promise<void> {
    await Promise.all(this.servers.map((server) => server.close()));
  }

  /** A misspelt name in `approve` guards nothing, and only a running server can show that it is one. */
  private reviewApprovals(tenant: string, agent: AgentDocument, tools: readonly OutsideTool[]): void {
    if (this.reviewed.has(agent)) return;
    this.reviewed.add(agent);
    const names = tools.flatMap(({ name, alias = name }) => [name, alias]);
    const entries = namesIn(agent.approve).filter(
      (entry) => entry.startsWith(MCP_PREFIX) && !names.some((name) => coversTool(entry, name)),
    );
    if (entries.length > 0) log.warn({ tenant, entries }, 'These entries of "approve" match no tool of the agent.');
  }

  private select(tenant: string, { tools, mcpServers }: Pick<AgentDocument, 'tools' | 'mcpServers'>): Selection {
    const key = JSON.stringify([tenant, tools, mcpServers]);
    let selection = this.selections.get(key);
    if (!selection) {
      const serves = ({ tenants }: { tenants: string[] }): boolean => tenants.includes('*') || tenants.includes(tenant);
      const fromModules = this.moduleTools
        .filter((entry) => serves(entry) && listsName(namesIn(tools), entry.tool.name))
        .map(({ tool }) => tool);
      const servers = this.servers.filter(({ name, entry }) => serves(entry) && listsName(namesIn(mcpServers), name));
      selection = { fromModules, servers, tools: fromModules };
      this.selections.set(key, selection);
    }
    return selection;
  }
}
