import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Registry } from 'prom-client';
import { BatonError, messageOf } from '#core/errors';
import { log } from '#service/log';
import type { Monitor } from './monitor.js';

const HEALTHY = { type: 'application/json', body: '{"status":"ok"}' };

async function answer(monitor: Monitor, { url = '' }: IncomingMessage): Promise<{ type: string; body: string }> {
  switch (url.split('?')[0]) {
    case '/healthz':
      return HEALTHY;
    case '/readyz':
      return monitor.requireReady().then(() => HEALTHY);
    case '/metrics':
      return { type: Registry.PROMETHEUS_CONTENT_TYPE, body: await monitor.metrics() };
    default:
      throw new BatonError('not_found', 'This port has /healthz, /readyz and /metrics.', 404);
  }
}

function refuse(response: ServerResponse, error: unknown): void {
  if (!(error instanceof BatonError)) log.error({ err: error }, 'A request failed');
  const { status = 500, code = 'internal_error' } = error instanceof BatonError ? error : {};
  response.writeHead(status, { 'content-type': 'application/problem+json' });
  response.end(JSON.stringify({ status, code, detail: messageOf(error) }));
}

/** Health and metrics without a key, for probes and scrapers. */
export async function startOpsServer(monitor: Monitor, host: string, port: number): Promise<Server> {
  const server = createServer((request, response) => {
    answer(monitor, request).then(
      ({ type, body }) => response.writeHead(200, { 'content-type': type }).end(body),
      (error: unknown) => refuse(response, error),
    );
  });
  await once(server.listen(port, host), 'listening').catch(({ code, message }: NodeJS.ErrnoException) => {
    const why = code === 'EADDRINUSE' ? 'it is in use' : message;
    throw new BatonError(
      'cannot_listen',
      `Cannot listen on ${host}:${port}: ${why}. Set BATON_HOST or BATON_OPS_PORT.`,
    );
  });
  log.info({ host, port: (server.address() as AddressInfo).port }, 'Serving health and metrics');
  return server;
}
