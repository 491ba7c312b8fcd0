import { Controller, Get, Headers, HttpCode, Param, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Callables } from '../callables/callables.js';
import { Access, Caller, type Principal } from '../http/access.js';
import { sendEventStream } from '../http/event-stream.js';
import { BodyOf, HangUp } from '../http/requests.js';
import { Describe } from '../openapi/describe.js';
import { CompletionFields } from './completion.fields.js';
import { CompletionsService } from './completions.service.js';
import { type ChatCompletion, type ModelCard, type ModelList, openAiError, toModelCard } from './replies.js';

@Controller('v1')
export class CompletionsController {
  constructor(
    private readonly completions: CompletionsService,
    private readonly callables: Callables,
  ) {}

  /** Runs a published agent or flow as if it were one of OpenAI's models. With `stream`, the reply is server-sent events. */
  @Post('chat/completions')
  @HttpCode(200)
  @Access('user', openAiError)
  @Describe({ headers: { 'Idempotency-Key': 'The same key gives the same run.' }, statuses: { 200: 'The answer' } })
  async create(
    @Caller() caller: Principal,
    @BodyOf(CompletionFields) body: CompletionFields,
    @HangUp() hangUp: AbortSignal,
    @Res({ passthrough: true }) reply: FastifyReply,
    @Headers('idempotency-key') idempotencyKey?: string,
  ): Promise<ChatCompletion | undefined> {
    const completion = await this.completions.start(caller, body, hangUp, idempotencyKey || undefined);
    reply.header('x-request-id', completion.runId);
    if (!body.stream) return completion.whole();
    await sendEventStream(reply, completion.events(), hangUp);
    return undefined;
  }

  /** Lists the published agents and flows that the caller may use, as OpenAI lists its models. */
  @Get('models')
  @Access('user', openAiError)
  async models(@Caller() caller: Principal): Promise<ModelList> {
    return {
      object: 'list',
      data: (await this.callables.list(caller)).map((each) => toModelCard(each, caller.tenant)),
    };
  }

  /** Gives one of those models. */
  @Get('models/:name')
  @Access('user', openAiError)
  async model(@Caller() caller: Principal, @Param('name') name: string): Promise<ModelCard> {
    return toModelCard(await this.callables.find(caller, name), caller.tenant);
  }
}
