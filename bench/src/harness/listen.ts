import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Serves JSON posts on loopback, and prints its URL. An error ends the process, and so fails the benchmark. */
export function listen<Body>(handle: (path: string, body: Body, response: ServerResponse) => unknown): void {
  const server = createServer({ keepAliveTimeout: 600_000, requestTimeout: 0 }, (request, response) => {
    const parts: Buffer[] = [];
    request.on('data', (part: Buffer) => parts.push(part));
    request.on('end', () => handle(request.url ?? '', JSON.parse(Buffer.concat(parts).toString()), response));
  });
  server.listen({ port: 0, host: '127.0.0.1', backlog: 8192 }, () =>
    console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
  );
}

export async function post<Reply>(url: string, body: object = {}): Promise<Reply> {
  return (await (await fetch(url, { method: 'POST', body: JSON.stringify(body) })).json()) as Reply;
}
