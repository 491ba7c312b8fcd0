import { randomUUID } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { BatonError } from '#core/errors';
import type { Environment } from '#service/environment';
import { ENVIRONMENT } from '#service/tokens';
import { requireAccess } from '../http/access.js';
import { Authenticator } from '../http/authenticator.js';
import { issuePass, isValidPass, PASS_SECONDS } from './passes.js';

export const DASHBOARD_PATH = '/queues';

const COOKIE = 'baton_queues';
const COOKIE_PATTERN = new RegExp(`(?:^|; *)${COOKIE}=([^;]*)`);
const ADVICE = "Open the dashboard from the console's Operations page, or by a link from POST /v1/queues/link.";

/** Browsers send `Sec-Fetch-Site` only over HTTPS and to localhost. */
function isFromOwnPage({ headers }: FastifyRequest): boolean {
  const site = headers['sec-fetch-site'];
  return site ? site === 'same-origin' : headers.origin?.replace(/^https?:\/\//, '') === headers.host;
}

/** Lets the operator in to the dashboard: by key, or by the cookie that a link sets. The cookie opens nothing else. */
@Injectable()
export class DashboardDoor {
  private readonly secret: string;

  constructor(
    private readonly authenticator: Authenticator,
    @Inject(ENVIRONMENT) { adminKey }: Environment,
  ) {
    // Without an operator, no pass is valid.
    this.secret = adminKey ?? randomUUID();
  }

  link(): string {
    return `${DASHBOARD_PATH}/enter?pass=${issuePass(this.secret, 'link', Date.now())}`;
  }

  /** Follows a link. */
  enter({ query, headers }: FastifyRequest<{ Querystring: { pass?: unknown } }>, reply: FastifyReply): void {
    if (!isValidPass(this.secret, 'link', String(query.pass), Date.now())) {
      throw new BatonError('unauthorized', `The link has expired, or is not whole. ${ADVICE}`, 401);
    }
    const cookie = [
      `${COOKIE}=${issuePass(this.secret, 'cookie', Date.now())}`,
      `Path=${DASHBOARD_PATH}`,
      `Max-Age=${PASS_SECONDS.cookie}`,
      'HttpOnly',
      // Strict would keep the cookie from the redirect of a link that was clicked on another site.
      'SameSite=Lax',
      ...(String(headers['x-forwarded-proto']).startsWith('https') ? ['Secure'] : []),
    ];
    reply.header('set-cookie', cookie.join('; ')).header('cache-control', 'no-store').redirect(DASHBOARD_PATH, 303);
  }

  /** Throws unless the request is the operator's. */
  async admit(request: FastifyRequest): Promise<void> {
    const { headers, method } = request;
    const pass = COOKIE_PATTERN.exec(headers.cookie ?? '')?.[1] ?? '';
    if (isValidPass(this.secret, 'cookie', pass, Date.now())) {
      if (method === 'GET' || method === 'HEAD' || isFromOwnPage(request)) return;
      throw new BatonError('forbidden', 'Only the dashboard itself may change a queue with its cookie.', 403);
    }
    if (!headers.authorization) throw new BatonError('unauthorized', `You are not signed in. ${ADVICE}`, 401);
    requireAccess(await this.authenticator.identify(headers), 'operator', 'The queue dashboard');
  }
}
