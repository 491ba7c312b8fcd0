import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterEach, expect } from '@jest/globals';
import { BatonClient, type ClientOptions } from '#client/index';

export type Step = (response: ServerResponse) => unknown;

export interface Seen {
  line: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export const json =
  (body: unknown, status = 200): Step =>
  (response) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
export const drop: Step = (response) => response.destroy();
export const silence: Step = () => {};

/** Gives a function that starts a server which answers each request with the next step. No step may be left over. */
export function fakeGateways() {
  const cleanUps: (() => void)[] = [];
  afterEach(() => cleanUps.splice(0).forEach((cleanUp) => cleanUp()));

  return async (steps: Step[], options: Partial<ClientOptions> = {}) => {
    const seen: Seen[] = [];
    const server = createServer(async (request, response) => {
      seen.push({ line: `${request.method} ${request.url}`, headers: request.headers, body: await text(request) });
      (steps.shift() ?? json({ code: 'unexpected_request' }, 400))(response);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    cleanUps.push(() => {
      server.close().closeAllConnections();
      expect(steps).toEqual([]);
    });
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    return { seen, url, client: new BatonClient({ url, key: 'the-secret-key', ...options }) };
  };
}
