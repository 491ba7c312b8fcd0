import { STATUS_CODES } from 'node:http';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Problem } from '#core/api/common';
import { BatonError } from '#core/errors';
import { log } from '#service/log';

/** Any error as one that a client may read. What is not meant for clients is logged instead. */
export function readableError(error: unknown): BatonError {
  if (error instanceof BatonError) return error;
  const { statusCode = 500, message = '' } = Object(error) as { statusCode?: number; message?: string };
  const status = error instanceof HttpException ? error.getStatus() : statusCode;
  if (status === 413) return new BatonError('too_large', 'A request body may have at most 4 MiB.', status);
  if (status < 500) return new BatonError(status === 404 ? 'not_found' : 'invalid_request', message, status);
  log.error({ err: error }, 'A request failed');
  return new BatonError('internal_error', "Something went wrong. The gateway's log has the cause.", 500);
}

export function sendProblem(reply: FastifyReply, error: unknown): void {
  const readable = readableError(error);
  const { code, message, status, extra } = readable;
  if (reply.raw.headersSent) return void reply.raw.end();
  const problem: Problem = { type: 'about:blank', title: STATUS_CODES[status] ?? '', status, code, detail: message };
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  if (status === 503) reply.header('retry-after', '1');
  reply
    .status(status)
    .type('application/problem+json')
    .send({ ...problem, ...extra, ...reply.request.routeOptions.config?.errorMembers?.(readable) });
}

@Catch()
export class ProblemFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    sendProblem(host.switchToHttp().getResponse(), error);
  }
}
