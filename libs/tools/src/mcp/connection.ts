import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { FetchLike, Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  type CallToolResult,
  CallToolResultSchema,
  ErrorCode,
  McpError,
  PaginatedResultSchema,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import { type Dispatcher, fetch } from 'undici';
import { messageOf } from '#core/errors';
import type { ToolContext } from '#core/outside-tool';
import type { McpServerSettings } from '#core/settings';
import type { Secrets } from '#core/variables';
import { openConnections } from '#service/connections';
import { waitAtMost } from '../wait-at-most.js';

interface Surroundings {
  /** Where a command runs. */
  directory: string;
  variables: NodeJS.ProcessEnv;
  secrets: Secrets;
}

/** Long enough for `npx` to download a server. */
const START_MS = 120_000;
const PING_MS = 10_000;
const GOODBYE_MS = 1000;
/** Calls are ended by their signal, so the SDK's own timer is set as far off as a timer goes. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;
const MOST_PAGES = 1000;
const STDERR_KEPT = 2000;

/** One life of a connection to an MCP server. Once closed, it is replaced. */
export class McpConnection {
  closed = false;
  private readonly client = new Client({ name: 'baton', version: '1' });
  private readonly transport: Transport;
  private readonly connections: Dispatcher | undefined;
  private probe: Promise<void> | undefined;
  private stderr = '';
  private wasOverfull = false;

  constructor(
    { command = '', args, env, url, headers }: McpServerSettings,
    { directory, variables, secrets }: Surroundings,
  ) {
    if (url) {
      const requestInit = { headers: secrets.expandCredentials(headers) };
      // Node's own fetch knows no proxy, and gives up on a call that takes five minutes.
      const dispatcher = (this.connections = openConnections(variables));
      const fetchLike = (to: string | URL, init?: object): unknown => fetch(to, { ...init, dispatcher });
      this.transport = new StreamableHTTPClientTransport(new URL(url), { requestInit, fetch: fetchLike as FetchLike });
    } else {
      const stdio = new StdioClientTransport({
        command,
        args,
        env: secrets.expandCredentials(env),
        cwd: directory,
        stderr: 'pipe',
      });
      stdio.stderr?.on('data', (data: Buffer) => {
        this.stderr = secrets.scrub(this.stderr + data.toString()).slice(-STDERR_KEPT);
      });
      // The SDK hangs up on a message that is too long, and its calls only learn that the connection closed.
      this.client.onerror = ({ message }) => (this.wasOverfull ||= message.includes('exceeded maximum size'));
      this.transport = stdio;
    }
    this.client.onclose = () => (this.closed = true);
  }

  async open(): Promise<void> {
    try {
      await this.client.connect(this.transport, { timeout: START_MS });
    } catch (error) {
      void this.close();
      throw new Error([causeOf(error), this.stderr.trim()].filter(Boolean).join('; it wrote: '), { cause: error });
    }
    // When an HTTP server dies, the SDK only reports a broken stream, and its open calls would wait for ever.
    if (this.transport instanceof StreamableHTTPClientTransport) this.client.onerror = () => this.closeIfDead();
  }

  /** Asks without the SDK's `listTools`, which drops the whole list for one tool whose schema it dislikes. */
  async listTools(): Promise<Tool[]> {
    if (!this.client.getServerCapabilities()?.tools) return [];
    const tools: Tool[] = [];
    let cursor: string | undefined;
    for (let pages = 0; pages < MOST_PAGES; pages++) {
      const page = await this.client.request(
        { method: 'tools/list', params: cursor ? { cursor } : {} },
        PaginatedResultSchema,
      );
      tools.push(...(page.tools as Tool[]));
      if (!page.nextCursor || page.nextCursor === cursor) return tools;
      cursor = page.nextCursor;
    }
    throw new Error(`its list of tools has more than ${MOST_PAGES} pages`);
  }

  async call(name: string, args: unknown, { signal, ...context }: ToolContext): Promise<CallToolResult> {
    const params = { name, arguments: args as Record<string, unknown>, _meta: context };
    try {
      return await this.client.request({ method: 'tools/call', params }, CallToolResultSchema, {
        signal,
        timeout: NO_TIMEOUT_MS,
      });
    } catch (error) {
      if ((signal.reason as Error | undefined)?.name === 'TimeoutError') this.closeIfDead();
      if (this.wasForgotten(error)) this.closed = true;
      // The SDK's code for a closed connection is also the one that servers use for their own errors.
      const wentAway = error instanceof TypeError || (error instanceof McpError && this.closed);
      if (!wentAway) throw error;
      const why = this.wasOverfull ? 'it sent a message of over 10 MiB: ask for less at a time' : causeOf(error);
      throw new Error(`The MCP server went away, and the call may or may not have taken effect (${why}).`, {
        cause: error,
      });
    }
  }

  /** Whether an HTTP server turned a request away because it no longer knows this session, as after a restart. */
  wasForgotten(error: unknown): boolean {
    if (!(error instanceof StreamableHTTPError) || !this.transport.sessionId) return false;
    return error.code === 404 || (error.code === 400 && /session|not initialized/i.test(error.message));
  }

  async close(): Promise<void> {
    const wasOpen = !this.closed;
    this.closed = true;
    if (wasOpen && this.transport instanceof StreamableHTTPClientTransport) {
      await waitAtMost(this.transport.terminateSession(), GOODBYE_MS);
    }
    await this.client.close().catch(() => undefined);
    await this.connections?.destroy();
  }

  private closeIfDead(): void {
    this.probe ??= this.client.ping({ timeout: PING_MS }).then(
      () => (this.probe = undefined),
      (error: unknown) => (this.showsLife(error) ? (this.probe = undefined) : this.close()),
    );
  }

  /** A server that refuses a ping, as under a rate limit, is still there for its open calls. */
  private showsLife(error: unknown): boolean {
    if (error instanceof McpError) return error.code !== ErrorCode.RequestTimeout && !this.closed;
    return error instanceof StreamableHTTPError && (error.code ?? 500) < 500 && !this.wasForgotten(error);
  }
}

/** `fetch` keeps the reason for its failure in `cause`. */
function causeOf(error: unknown): string {
  return error instanceof TypeError && error.cause ? `${error.message}: ${messageOf(error.cause)}` : messageOf(error);
}
