import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { Journal } from './signals.js';

export interface CollectedSpan {
  service: string;
  name: string;
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  status: { code: number };
  attributes: Record<string, unknown>;
}

const attributesOf = ({ attributes }: any) =>
  Object.fromEntries(attributes.map(({ key, value }: any) => [key, Object.values(value)[0]]));

/** An OTLP/HTTP endpoint. It keeps every request, and reads the spans of those in JSON. */
export async function startCollector() {
  const requests = new Journal<{ path?: string; headers: IncomingHttpHeaders; body: Buffer }>();
  const spans = new Journal<CollectedSpan>();
  const server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (!body) return;
    requests.add({ path: request.url, headers: request.headers, body });
    response.end();
    if (request.headers['content-type'] !== 'application/json') return;
    for (const { resource, scopeSpans } of JSON.parse(body.toString()).resourceSpans) {
      const service = attributesOf(resource)['service.name'];
      for (const span of scopeSpans[0].spans) spans.add({ ...span, service, attributes: attributesOf(span) });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, requests, spans, close: () => server.close().closeAllConnections() };
}
