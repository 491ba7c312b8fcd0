import { Controller, Delete, Get, Header, Post, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { BatonError } from '#core/errors';
import { CallCancels } from '#store/runs/call-cancels';
import { Access } from '../http/access.js';
import { HangUp } from '../http/requests.js';
import { Describe, type RouteDetails } from '../openapi/describe.js';
import { ToolsService } from './tools.service.js';

const ONLY_POST: RouteDetails = {
  reply: 'problem',
  mediaType: 'application/problem+json',
  statuses: { 405: 'Always' },
};

function refuseMethod(): never {
  throw new BatonError('method_not_allowed', 'This MCP server keeps no sessions or streams. Use POST.', 405);
}

@Controller('mcp')
export class McpController {
  constructor(
    private readonly tools: ToolsService,
    private readonly cancels: CallCancels,
  ) {}

  /** Offers the published agents and flows as tools, over MCP's Streamable HTTP transport. */
  @Post()
  @Access('user')
  @Describe({
    headers: { 'Mcp-Session-Id': 'From the reply to `initialize`. A cancel needs it.' },
    body: 'jsonRpc',
    mediaType: 'text/event-stream',
    statuses: { 200: 'The progress and the result of a request', 202: 'A notification was taken' },
  })
  async exchange(
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
    @HangUp() hangUp: AbortSignal,
  ): Promise<void> {
    // The SDK is slow to load, and many gateways never need it.
    const { Exchange } = await import('./exchange.js');
    await new Exchange(this.tools, this.cancels, request).answer(reply, hangUp);
  }

  /** Tells an MCP client that there is no stream to listen to. */
  @Get()
  @Header('allow', 'POST')
  @Access('user')
  @Describe(ONLY_POST)
  listen(): void {
    refuseMethod();
  }

  /** Tells an MCP client that there is no session to end. */
  @Delete()
  @Header('allow', 'POST')
  @Access('user')
  @Describe(ONLY_POST)
  leave(): void {
    refuseMethod();
  }
}
