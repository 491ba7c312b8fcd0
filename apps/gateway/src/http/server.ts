import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { BatonError, messageOf } from '#core/errors';
import { LIMITS } from '#core/limits';
import { requireAccess } from './access.js';
import { Authenticator } from './authenticator.js';
import { ProblemFilter, sendProblem } from './problems.js';

/** A percent-encoded name of the greatest length, with room to spare. */
const LONGEST_PARAMETER = 4096;
const utf8 = new TextDecoder('utf-8', { fatal: true });

export function createAdapter(): FastifyAdapter {
  return new FastifyAdapter({
    bodyLimit: LIMITS.requestBytes,
    routerOptions: { maxParamLength: LONGEST_PARAMETER },
    frameworkErrors: (error: Error, _request: FastifyRequest, reply: FastifyReply) => sendProblem(reply, error),
  });
}

async function parseBody(_request: FastifyRequest, bytes: Buffer): Promise<unknown> {
  try {
    return bytes.length === 0 ? undefined : JSON.parse(utf8.decode(bytes));
  } catch (error) {
    throw new BatonError('invalid_request', `The body is not valid JSON: ${messageOf(error)}`);
  }
}

/** What holds for every route. Call it before the application is initialised. */
export function prepareGateway(app: NestFastifyApplication): void {
  const authenticator = app.get(Authenticator);
  const fastify = app.getHttpAdapter().getInstance();
  app.useGlobalFilters(new ProblemFilter());

  // Every body is JSON, whatever its content type says: `curl -d` calls it a form.
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', { parseAs: 'buffer' }, parseBody);

  // Before the body is read, so that a stranger cannot make the gateway read one.
  fastify.decorateRequest('caller');
  fastify.addHook('preParsing', async (request) => {
    if (request.is404) throw new BatonError('not_found', `There is no route ${request.method} at this path.`, 404);
    const { access = 'operator' } = request.routeOptions.config;
    if (access === 'public') return;
    request.caller = await authenticator.identify(request.headers);
    requireAccess(request.caller, access);
  });
}
