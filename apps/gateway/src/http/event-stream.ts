import { once } from 'node:events';
import type { OutgoingHttpHeaders } from 'node:http';
import type { FastifyReply } from 'fastify';

/** Keeps proxies and clients from taking a quiet stream for a dead one. */
const HEARTBEAT = ':\n\n';

/** Answers with server-sent events, no faster than the client reads. An empty text is sent as a heartbeat. */
export async function sendEventStream(
  reply: FastifyReply,
  texts: AsyncIterable<string>,
  hangUp: AbortSignal,
): Promise<void> {
  const { raw } = reply.hijack();
  raw.writeHead(200, {
    ...(reply.getHeaders() as OutgoingHttpHeaders),
    'content-type': 'text/event-stream; charset=utf-8',
    'cache-control': 'no-store',
    'x-accel-buffering': 'no',
  });
  try {
    for await (const text of texts) {
      if (!raw.write(text || HEARTBEAT)) await once(raw, 'drain', { signal: hangUp });
    }
  } catch (error) {
    if (!hangUp.aborted) throw error;
  }
  raw.end();
}
