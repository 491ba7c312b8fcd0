import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';

interface Link {
  client: Socket;
  server: Socket;
  /** Nothing passes any more, and neither end is told. */
  isDead: boolean;
}

/** The network between the services and Redis: TCP proxies on loopback, which a test can break. */
export class Wire {
  private readonly proxies: Server[] = [];
  private readonly links = new Set<Link>();
  private isCut = false;
  /** Sees what is sent to Redis. If it gives true, Redis gets it, but the connection breaks before the reply. */
  losesReplyTo?: (request: string) => boolean;

  /** Gives a port that leads to this one. */
  async leadTo(port: number) {
    const proxy = createServer({ noDelay: true }, (client) => this.link(client, port));
    this.proxies.push(proxy);
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    return (proxy.address() as AddressInfo).port;
  }

  /** Resolves when the reply to the next such request has been lost. */
  loseNextReply(pattern: RegExp) {
    return new Promise<void>((resolve) => {
      this.losesReplyTo = (request) => {
        if (!pattern.test(request)) return false;
        this.losesReplyTo = undefined;
        resolve();
        return true;
      };
    });
  }

  /** Closes every connection, and each new one until `mend`. */
  cut() {
    this.isCut = true;
    for (const { client, server } of this.links) [client, server].forEach((socket) => socket.destroy());
  }

  mend() {
    this.isCut = false;
  }

  /** The open connections go silent for good, as when a firewall forgets them. New ones work. */
  silence() {
    for (const link of this.links) link.isDead = true;
  }

  close() {
    this.cut();
    for (const proxy of this.proxies) proxy.close();
  }

  private link(client: Socket, port: number) {
    if (this.isCut) return void client.destroy();
    const server = connect({ port, host: '127.0.0.1', noDelay: true });
    const link = { client, server, isDead: false };
    this.links.add(link);
    client.on('data', (request) => {
      if (link.isDead) return;
      server.write(request);
      if (!this.losesReplyTo?.(request.toString('latin1'))) return;
      link.isDead = true;
      server.end().once('close', () => client.destroy());
    });
    server.on('data', (reply) => link.isDead || client.write(reply));
    server.on('error', () => {}).on('close', () => link.isDead || client.end());
    client.on('error', () => {});
    client.on('close', () => {
      server.end();
      this.links.delete(link);
    });
  }
}
