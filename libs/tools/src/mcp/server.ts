import type { CallToolResult, Tool } from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '#core/errors';
import type { OutsideTool, ToolContext } from '#core/outside-tool';
import type { McpServerSettings, Settings } from '#core/settings';
import { Secrets } from '#core/variables';
import { log } from '#service/log';
import { guardedRun } from '../guarded-run.js';
import { byName, MCP_PREFIX, mcpToolName } from '../tool-names.js';
import { waitAtMost } from '../wait-at-most.js';
import type { McpConnection } from './connection.js';
import { resultText } from './result-text.js';

type Schemas = typeof import('../schemas.js');

const NO_TOOLS: readonly OutsideTool[] = [];
/** How long turns wait for a server's first start, and for each later try after that has failed. */
const FIRST_WAIT_MS = 20_000;
const LATER_WAIT_MS = 1000;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 60_000;

/** One entry of `mcpServers`: connects on first use, and again whenever the connection was lost. */
export class McpServer {
  private readonly secrets: Secrets;
  private connection: McpConnection | undefined;
  private connecting: Promise<McpConnection> | undefined;
  /** Listed once and then kept, so that the tool lists of running sessions never change under them. */
  private listed: readonly OutsideTool[] | undefined;
  private listing: Promise<void> | undefined;
  private failures = 0;
  private retryAt = 0;
  private closed = false;

  constructor(
    readonly name: string,
    readonly entry: McpServerSettings,
    private readonly settings: Settings,
    private readonly variables: NodeJS.ProcessEnv,
  ) {
    this.secrets = new Secrets(variables);
  }

  /** Always the same array once the server has answered. Until then it is empty. */
  async tools(): Promise<readonly OutsideTool[]> {
    if (this.listed) return this.listed;
    if (Date.now() >= this.retryAt) {
      this.listing ??= waitAtMost(this.list(), this.failures === 0 ? FIRST_WAIT_MS : LATER_WAIT_MS);
      await this.listing;
    }
    return this.listed ?? NO_TOOLS;
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.connection?.close();
  }

  private async list(): Promise<void> {
    try {
      const [connection, schemas] = await Promise.all([this.connect(), import('../schemas.js')]);
      const usable = (await connection.listTools()).filter(
        // A tool that only runs as an MCP task cannot be called plainly.
        (tool) => typeof tool.name === 'string' && tool.execution?.taskSupport !== 'required',
      );
      const distinct = new Map(usable.map((tool) => [tool.name, tool]));
      this.listed = [...distinct.values()].map((tool) => this.toolOf(tool, schemas)).sort(byName);
    } catch (error) {
      if (this.closed) return;
      void this.connection?.close();
      this.retryAt = Date.now() + Math.min(FIRST_RETRY_MS * 2 ** this.failures++, LONGEST_RETRY_MS);
      this.listing = undefined;
      const reason = this.secrets.scrub(messageOf(error));
      log.warn({ server: this.name, reason }, 'An MCP server did not start. Agents go on without its tools for now.');
    }
  }

  private async connect(): Promise<McpConnection> {
    if (!this.connecting && this.connection?.closed === false) return this.connection;
    return (this.connecting ??= this.openConnection().finally(() => (this.connecting = undefined)));
  }

  private async openConnection(): Promise<McpConnection> {
    // The SDK is slow to load, and most processes never need it.
    const { McpConnection } = await import('./connection.js');
    if (this.closed) throw new Error('The service is shutting down.');
    const { variables, secrets, settings } = this;
    const connection = new McpConnection(this.entry, { directory: settings.directory, variables, secrets });
    this.connection = connection;
    await connection.open();
    return connection;
  }

  private toolOf({ name, title, description, inputSchema, annotations }: Tool, schemas: Schemas): OutsideTool {
    const parameters = schemas.parametersOf(inputSchema ?? {});
    let check: OutsideTool['check'] | undefined;
    return {
      name: mcpToolName(this.name, name, Object.keys(this.settings.mcpServers)),
      alias: `${MCP_PREFIX}${this.name}__${name}`,
      description: String(description ?? title ?? name),
      parameters,
      readOnly: annotations?.readOnlyHint === true,
      repeatable: annotations?.idempotentHint === true,
      lane: this.name,
      check: (args) => (check ??= lenientCheck(parameters, schemas))(args),
      run: guardedRun((args, context) => this.run(name, args, context), this.settings.toolSeconds),
    };
  }

  private async run(tool: string, args: unknown, context: ToolContext): Promise<string> {
    try {
      const result = await this.call(tool, args, context);
      if (result.isError) throw new Error(resultText(result));
      return resultText(result);
    } catch (error) {
      throw new Error(this.secrets.scrub(messageOf(error)), { cause: error });
    }
  }

  private async call(tool: string, args: unknown, context: ToolContext): Promise<CallToolResult> {
    const connection = await this.connect();
    try {
      return await connection.call(tool, args, context);
    } catch (error) {
      if (!connection.wasForgotten(error)) throw error;
      // The server did not take the call, so it is safe to send it again.
      return (await this.connect()).call(tool, args, context);
    }
  }
}

/** A server checks arguments itself, so a schema that cannot be compiled here does not cost the tool. */
function lenientCheck(parameters: Record<string, unknown>, { compileCheck }: Schemas): OutsideTool['check'] {
  try {
    return compileCheck(parameters);
  } catch {
    return compileCheck({ type: 'object' });
  }
}
