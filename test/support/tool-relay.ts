import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { ToolContext } from '#core/outside-tool';

/** A call to `lookup` (read-only), `save` (repeatable) or `pay`, the tools of fixtures/relay-tools.mjs. */
export interface ToolCall extends Omit<ToolContext, 'signal'> {
  name: string;
  args: any;
  /** Resolves if the caller gives up, or dies. */
  aborted: Promise<void>;
}

export async function startToolRelay(run: (call: ToolCall) => unknown) {
  const server = createServer(async (request, response) => {
    const aborted = new Promise<void>((resolve) => response.on('close', () => response.writableEnded || resolve()));
    try {
      response.end(JSON.stringify((await run({ ...((await json(request)) as ToolCall), aborted })) ?? null));
    } catch (error) {
      response.writeHead(500).end((error as Error).message);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
