import { randomUUID } from 'node:crypto';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import * as mcp from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { VERSION } from '#service/version';
import type { CallCancels, ClientCall } from '#store/runs/call-cancels';
import { readableError } from '../http/problems.js';
import type { ToolsService } from './tools.service.js';

type Extra = RequestHandlerExtra<mcp.ServerRequest, mcp.ServerNotification>;

const SESSION_HEADER = 'mcp-session-id';
/** Each server would otherwise build a validator of its own. */
const OPTIONS = { capabilities: { tools: {} }, jsonSchemaValidator: new AjvJsonSchemaValidator() };

function progressSender({ _meta, sendNotification }: Extra): ((message: string) => Promise<void>) | undefined {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let count = 0;
  return (message) =>
    sendNotification({ method: 'notifications/progress', params: { progressToken, progress: ++count, message } });
}

/**
 * One HTTP request of an MCP client, with a server of its own. Nothing is kept between requests, so any gateway can take
 * any of them. A session's id is not stored either: it only tells one client's request ids from another's.
 */
export class Exchange {
  private readonly server = new Server({ name: 'baton', title: 'Baton', version: VERSION }, OPTIONS);

  constructor(
    private readonly tools: ToolsService,
    private readonly cancels: CallCancels,
    private readonly request: FastifyRequest,
  ) {
    this.server.setRequestHandler(mcp.ListToolsRequestSchema, () => this.list());
    this.server.setRequestHandler(mcp.CallToolRequestSchema, ({ params }, extra) => this.call(params, extra));
    this.server.setNotificationHandler(mcp.CancelledNotificationSchema, async ({ params }) => {
      const call = this.callWith(params.requestId);
      if (call) await this.cancels.send(call);
    });
  }

  async answer(reply: FastifyReply, hangUp: AbortSignal): Promise<void> {
    const { raw, body = null } = this.request;
    if (mcp.isInitializeRequest(body)) reply.header(SESSION_HEADER, randomUUID());
    const transport = new StreamableHTTPServerTransport();
    await this.server.connect(transport);
    reply.hijack();
    if (hangUp.aborted) return;
    // Closing aborts the handlers that still run.
    hangUp.addEventListener('abort', () => void this.server.close());
    for (const [name, value = ''] of Object.entries(reply.getHeaders())) reply.raw.setHeader(name, value);
    await transport.handleRequest(raw, reply.raw, body);
  }

  private async list(): Promise<mcp.ListToolsResult> {
    const tools = await this.tools.list(this.request.caller).catch((error: unknown) => {
      throw readableError(error);
    });
    return { tools };
  }

  private async call(params: mcp.CallToolRequest['params'], extra: Extra): Promise<mcp.CallToolResult> {
    const gone = new AbortController();
    const giveUp = (): void => gone.abort();
    if (extra.signal.aborted) giveUp();
    extra.signal.addEventListener('abort', giveUp);
    const call = this.callWith(extra.requestId);
    const unwatch = call && this.cancels.watch(call, giveUp);
    const client = { gone: gone.signal, tell: progressSender(extra) };
    const result = await this.tools.call(this.request.caller, params.name, params.arguments, client).finally(unwatch);
    // A cancelled call gets no response, unless others of its batch still need the stream.
    if (gone.signal.aborted && !Array.isArray(this.request.body)) await this.server.close();
    if (!result) throw new mcp.McpError(mcp.ErrorCode.InvalidParams, 'You have no tool of that name.');
    return result;
  }

  private callWith(id?: mcp.RequestId): ClientCall | undefined {
    const { caller, headers } = this.request;
    const session = headers[SESSION_HEADER];
    if (id === undefined || !session) return undefined;
    return { tenant: caller.tenant, user: caller.user, session: String(session), id };
  }
}
