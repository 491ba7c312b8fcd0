// A scripted OpenAI-compatible server, for the demo, the tests and the benchmarks.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf } from '#core/errors';
import { parseJson } from './json.js';
import { httpError, type ScriptedReply, writeAnswer } from './stand-in/replies.js';
import { type RequestBody, ScriptedRequest } from './stand-in/scripted-request.js';
import { objectionTo } from './stand-in/strictness.js';

export { call, chunk, httpError, rawChunks } from './stand-in/replies.js';
export type { RawReply, ScriptedCall, ScriptedReply } from './stand-in/replies.js';
export type { Envelope, ScriptedRequest } from './stand-in/scripted-request.js';

export type Script = (request: ScriptedRequest) => ScriptedReply | Promise<ScriptedReply>;

export interface StandIn {
  /** The base URL, as for OPENAI_BASE_URL. */
  url: string;
  /** Requests that a strict provider would have refused, and errors that the script threw. Each got a 400. */
  faults: string[];
  close(): Promise<void>;
}

/** With `wordDelayMs`, text is streamed word by word. */
export async function startStandIn(script: Script, options: { wordDelayMs?: number } = {}): Promise<StandIn> {
  const faults: string[] = [];

  async function respond(request: IncomingMessage, bytes: Buffer, response: ServerResponse): Promise<void> {
    const body = parseJson(bytes.toString()) as RequestBody;
    try {
      const objection = objectionTo(body);
      if (objection) throw new Error(objection);
      const reply = await script(new ScriptedRequest(body, request, response));
      if (typeof reply === 'function') await reply(response);
      else await writeAnswer(response, reply, body, { requestBytes: bytes.length, ...options });
    } catch (error) {
      faults.push(`${body?.model}: ${messageOf(error)}`);
      if (response.headersSent) response.destroy();
      else await httpError(400, messageOf(error))(response);
    }
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    if (request.method !== 'POST' || !request.url?.includes('/chat/completions')) {
      return void httpError(404, 'Only POST /v1/chat/completions is served.')(response);
    }
    const parts: Buffer[] = [];
    request.on('data', (part: Buffer) => parts.push(part));
    request.on('end', () => void respond(request, Buffer.concat(parts), response));
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    faults,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
