import { Controller, Get, Headers, HttpCode, Param, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Page } from '#core/api/common';
import type { Piece, Run } from '#core/api/runs';
import { BatonError } from '#core/errors';
import { Access, Caller, type Principal } from '../http/access.js';
import { sendEventStream } from '../http/event-stream.js';
import { pageOf } from '../http/paging.js';
import { BodyOf, HangUp, PageFields, QueryOf } from '../http/requests.js';
import { Describe } from '../openapi/describe.js';
import { EventTexts } from './event-texts.js';
import { ReplyFields, StartRunFields, WaitFields } from './run-fields.js';
import { RunStarter } from './run-starter.js';
import type { Waiting } from './run-waiter.js';
import { RunsService } from './runs.service.js';

const waiting = ({ wait }: WaitFields, signal: AbortSignal): Waiting | undefined =>
  wait ? { seconds: wait, signal } : undefined;

@Controller('v1/runs')
export class RunsController {
  constructor(
    private readonly starter: RunStarter,
    private readonly runs: RunsService,
    private readonly texts: EventTexts,
  ) {}

  /** Starts a run. Give `input` and exactly one of `agent`, `session`, `to` and `flow`. */
  @Post()
  @Describe({
    headers: { 'Idempotency-Key': 'The same key gives the same run. With another body, the reply is 409.' },
    statuses: { 200: 'With `wait`: the run as it stands after that.', 202: 'The run is on disk.' },
  })
  @Access('user')
  start(
    @Caller() caller: Principal,
    @BodyOf(StartRunFields) body: StartRunFields,
    @QueryOf(WaitFields) query: WaitFields,
    @HangUp() hangUp: AbortSignal,
    @Res({ passthrough: true }) reply: FastifyReply,
    @Headers('idempotency-key') idempotencyKey?: string,
  ): Promise<Run> {
    reply.status(query.wait ? 200 : 202);
    return this.starter.start(caller, body, {
      idempotencyKey: idempotencyKey || undefined,
      wait: waiting(query, hangUp),
    });
  }

  /** Reads a run. */
  @Get(':id')
  @Access('user')
  get(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @QueryOf(WaitFields) query: WaitFields,
    @HangUp() hangUp: AbortSignal,
  ): Promise<Run> {
    return this.runs.get(caller, id, waiting(query, hangUp));
  }

  /** Lists the run's pieces of work, parents first. */
  @Get(':id/tree')
  @Access('user')
  async tree(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @QueryOf(PageFields) query: PageFields,
  ): Promise<Page<Piece>> {
    return pageOf(await this.runs.tree(caller, id), query, Infinity);
  }

  /** Streams the run's events, up to its end. Each event's `type` is in `event:`, and its `data` is JSON in `data:`. */
  @Get(':id/events')
  @Describe({
    headers: { 'Last-Event-ID': 'Starts after this event.' },
    reply: 'event',
    mediaType: 'text/event-stream',
  })
  @Access('user')
  async events(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @HangUp() hangUp: AbortSignal,
    @Res() reply: FastifyReply,
    @Headers('last-event-id') lastEventId = '',
  ): Promise<void> {
    await this.runs.get(caller, id);
    if (!/^\d{0,12}$/.test(lastEventId)) {
      throw new BatonError('invalid_request', "Last-Event-ID must be the id of one of the run's events.");
    }
    await sendEventStream(reply, this.texts.of(id, Number(lastEventId), reply.request.headers, hangUp), hangUp);
  }

  /** Stops the run and all its work. A run that has ended stays as it is. */
  @Post(':id/cancel')
  @HttpCode(200)
  @Access('user')
  cancel(@Caller() caller: Principal, @Param('id') id: string): Promise<Run> {
    return this.runs.cancel(caller, id);
  }

  /** Answers a question or an approval. */
  @Post(':id/requests/:requestId')
  @Describe({
    statuses: { 200: 'The run.', 204: 'The caller may approve, but may not read the run.' },
  })
  @Access('user')
  async answer(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Param('requestId') requestId: string,
    @BodyOf(ReplyFields) body: ReplyFields,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Run | undefined> {
    const run = await this.runs.answer(caller, id, requestId, body);
    reply.status(run ? 200 : 204);
    return run;
  }
}
