// The Redis of a stack. TEST_REDIS chooses its topology, and REDIS_SERVER the program.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { Cluster, Redis, type RedisOptions } from 'ioredis';
import { type Child, freePort } from './processes.js';
import { eventually } from './signals.js';
import type { Wire } from './wire.js';

/** `sentinel` is a master, a replica and a Sentinel. `tls` is one server that wants TLS and a password. */
export type Topology = 'single' | 'cluster' | 'sentinel' | 'tls';

export const TOPOLOGY = (process.env.TEST_REDIS || 'single') as Topology;
export const REDIS_PASSWORD = 'p@ss:w/rd 100%';

const HOST = '127.0.0.1';
const NODE_COUNT = { single: 1, cluster: 3, sentinel: 2, tls: 1 };
const SLOTS = 16_384;
const DURABLE = ['--save', '', '--appendonly', 'yes', '--appendfsync', 'always'];

interface Node {
  port: number;
  /** Where the services connect. */
  publicPort: number;
  busPort: number;
  /** A connection that no wire breaks. */
  direct: Redis;
  child?: Child;
}

export interface RedisSetUp {
  topology: Topology;
  folder: string;
  args: string[];
  wire?: Wire;
  spawn(name: string, args: string[]): Child;
}

export class RedisServers {
  readonly nodes: Node[] = [];
  /** What a service needs to reach them. */
  env: NodeJS.ProcessEnv = {};
  private cluster?: Cluster;

  constructor(private readonly setUp: RedisSetUp) {}

  async create() {
    const { topology, wire } = this.setUp;
    if (!(topology in NODE_COUNT)) throw new Error(`TEST_REDIS must be one of ${Object.keys(NODE_COUNT).join(', ')}.`);
    const options = topology === 'tls' ? this.certify() : {};
    while (this.nodes.length < NODE_COUNT[topology]) {
      const [port, busPort] = [await freePort(), await freePort()];
      const direct = new Redis(port, HOST, {
        ...options,
        lazyConnect: true,
        disconnectTimeout: 0,
        retryStrategy: () => 50,
      });
      direct.on('error', () => {});
      this.nodes.push({ port, busPort, publicPort: (await wire?.leadTo(port)) ?? port, direct });
    }
    await this.startProcesses();
    const addresses = this.nodes.map(({ publicPort }) => `${HOST}:${publicPort}`).join();
    if (topology === 'single') this.env.REDIS_URL = `redis://${addresses}`;
    if (topology === 'tls') this.env.REDIS_URL = `rediss://:${encodeURIComponent(REDIS_PASSWORD)}@${addresses}`;
    if (topology === 'sentinel') this.env.REDIS_URL = `redis+sentinel://${HOST}:${await this.startSentinel()}/baton`;
    if (topology === 'cluster') {
      this.env.REDIS_URL = `redis+cluster://${addresses}`;
      await this.formCluster();
    }
  }

  /** Starts the servers that are not running. They find their files again. */
  async restart() {
    await this.startProcesses();
    if (this.setUp.topology === 'cluster') await this.clusterIsUp();
  }

  /** On a cluster, a command without a key goes to any one node: use `each` for those. */
  get client() {
    if (this.setUp.topology !== 'cluster') return this.nodes[0]!.direct;
    this.cluster ??= new Cluster([{ host: HOST, port: this.nodes[0]!.port }]).on('error', () => {});
    return this.cluster as unknown as Redis;
  }

  each<T>(send: (server: Redis) => Promise<T>) {
    return Promise.all(this.nodes.map(({ direct }) => send(direct)));
  }

  async keys(pattern: string) {
    return [...new Set((await this.each((server) => server.keys(pattern))).flat())].sort();
  }

  disconnect() {
    this.cluster?.disconnect();
    for (const { direct } of this.nodes) direct.disconnect();
  }

  private async startProcesses() {
    const stopped = this.nodes.filter(({ child }) => !child?.isRunning);
    for (const node of stopped) {
      const dir = path.join(this.setUp.folder, `redis-${node.port}`);
      fs.mkdirSync(dir, { recursive: true });
      const args = ['--bind', HOST, '--dir', dir, ...DURABLE, ...this.argsOf(node), ...this.setUp.args];
      node.child = this.setUp.spawn('redis', args);
    }
    await Promise.all(stopped.map(({ child }) => child!.says(/Ready to accept connections/)));
  }

  private argsOf({ port, publicPort, busPort }: Node) {
    const master = this.nodes[0]!;
    const config = {
      single: { port },
      cluster: {
        port,
        'cluster-enabled': 'yes',
        'cluster-port': busPort,
        'cluster-announce-ip': HOST,
        'cluster-announce-port': publicPort,
        'cluster-announce-bus-port': busPort,
      },
      sentinel: {
        port,
        'repl-diskless-sync-delay': 0,
        ...(port !== master.port && { replicaof: [HOST, master.port] }),
      },
      tls: {
        port: 0,
        'tls-port': port,
        'tls-cert-file': this.file('cert.pem'),
        'tls-key-file': this.file('key.pem'),
        'tls-auth-clients': 'no',
        requirepass: REDIS_PASSWORD,
      },
    }[this.setUp.topology];
    return Object.entries(config).flatMap(([name, value]) => [`--${name}`, ...[value].flat().map(String)]);
  }

  /** Makes a certificate that the services trust, and gives what a client needs. */
  private certify(): RedisOptions {
    const [cert, key] = [this.file('cert.pem'), this.file('key.pem')];
    const request = `req -x509 -nodes -newkey rsa:2048 -subj /CN=test -addext subjectAltName=IP:${HOST}`;
    execFileSync('openssl', [...request.split(' '), '-out', cert, '-keyout', key], { stdio: 'pipe' });
    this.env.NODE_EXTRA_CA_CERTS = cert;
    return { password: REDIS_PASSWORD, tls: { ca: fs.readFileSync(cert) } };
  }

  private async formCluster() {
    const firstSlot = (index: number) => Math.floor((SLOTS * index) / this.nodes.length);
    for (const [index, { direct }] of this.nodes.entries()) {
      await direct.call('CLUSTER', 'ADDSLOTSRANGE', firstSlot(index), firstSlot(index + 1) - 1);
      for (const { port, busPort } of this.nodes.slice(0, index)) {
        await direct.call('CLUSTER', 'MEET', HOST, port, busPort);
      }
    }
    await this.clusterIsUp();
  }

  private clusterIsUp() {
    return eventually(
      () => this.each((server) => server.cluster('INFO')),
      (states) => states.every((state) => state.includes('cluster_state:ok')),
    );
  }

  /** Gives its port, once it could fail over. */
  private async startSentinel() {
    await this.nodes[1]!.child!.says(/sync: Finished with success/);
    const [port, file] = [await freePort(), this.file('sentinel.conf')];
    const config = [
      `port ${port}`,
      `bind ${HOST}`,
      `sentinel monitor baton ${HOST} ${this.nodes[0]!.port} 1`,
      'sentinel down-after-milliseconds baton 2000',
    ];
    fs.writeFileSync(file, config.join('\n'));
    await this.setUp.spawn('sentinel', [file, '--sentinel']).says(/\+slave/);
    return port;
  }

  private file(name: string) {
    return path.join(this.setUp.folder, name);
  }
}
