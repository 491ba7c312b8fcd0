import { Cluster, Redis, type RedisOptions } from 'ioredis';
import { BatonError } from '#core/errors';
import { log } from '#service/log';

export type Connection = Redis | Cluster;

const FORMS =
  'redis://host:port, rediss://… for TLS, redis+unix:///path, redis+cluster://host:port,host:port or ' +
  'redis+sentinel://host:port,host:port/master';
const URL_PATTERN = /^redis(s?)(?:\+(cluster|sentinel|unix))?:\/\/(?:(.*)@)?([^/?]*)([^?]*)(?:\?(.*))?$/;

/** A connection that owes a reply and has been silent for this long is replaced. */
const SILENCE_MS = 6000;
const PROBE_MS = 1500;

const retryStrategy = (attempt: number): number => Math.min(attempt * 100, 1000);

interface Address {
  topology?: string;
  nodes: { host: string; port: number }[];
  options: RedisOptions;
}

function parseUrl(url: string): Address {
  const match = URL_PATTERN.exec(url);
  if (!match) throw new Error('unknown form');
  const [, secure, topology, credentials = '', hosts = '', path = '', search] = match;
  const query = new URLSearchParams(search);
  const [username, ...password] = credentials.split(':').map(decodeURIComponent);
  const tls = secure ? { servername: query.get('servername') ?? undefined } : undefined;
  const options: RedisOptions = { username: username || undefined, password: password.join(':') || undefined, tls };
  if (topology === 'unix') return { nodes: [], options: { ...options, path: decodeURIComponent(path) } };

  const nodes = hosts.split(',').map((node) => {
    const { hostname, port } = new URL(`redis://${node}`);
    return { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || (topology === 'sentinel' ? 26_379 : 6379)) };
  });
  const segments = path.split('/').filter(Boolean).map(decodeURIComponent);
  if (topology === 'sentinel') {
    Object.assign(options, {
      sentinels: nodes,
      name: segments.shift(),
      sentinelPassword: query.get('sentinelPassword') ?? undefined,
      sentinelTLS: tls,
      enableTLSForSentinelMode: Boolean(tls),
      sentinelRetryStrategy: retryStrategy,
      failoverDetector: true,
    });
    if (!options.name) throw new Error('no master name');
  } else if (!topology) Object.assign(options, nodes[0]);
  options.db = Number(segments[0] ?? 0);
  if (!Number.isInteger(options.db) || nodes.some(({ host }) => !host)) throw new Error('bad host or database');
  return { topology, nodes, options };
}

function readUrl(url: string): Address {
  try {
    return parseUrl(url);
  } catch {
    // The URL may hold a password, so it is not repeated.
    throw new BatonError('invalid_environment', `REDIS_URL must have one of these forms: ${FORMS}.`);
  }
}

const ping = (connection: Connection): Promise<unknown> =>
  Promise.all(mastersOf(connection).map((node) => node.ping()));

/**
 * A connection that keeps trying, at least once a second, for as long as Redis is away. `probe` is sent now and then:
 * silence shows only while a reply is owed, and a subscriber would otherwise stay deaf for good.
 */
export function connect(url: string, overrides: RedisOptions = {}, probe = ping): Connection {
  const { topology, nodes, options } = readUrl(url);
  const redisOptions: RedisOptions = {
    ...options,
    socketTimeout: SILENCE_MS,
    // A master that was demoted keeps its clients, but takes no writes.
    reconnectOnError: ({ message }) => message.includes('READONLY'),
    ...overrides,
  };
  const { enableOfflineQueue = true, ...nodeOptions } = redisOptions;
  const connection =
    topology === 'cluster'
      ? new Cluster(nodes, {
          redisOptions: nodeOptions,
          enableOfflineQueue,
          clusterRetryStrategy: retryStrategy,
        })
      : new Redis({ ...redisOptions, retryStrategy } as Omit<RedisOptions, 'replyMapping'>);
  connection.on('error', (err: Error) => log.debug({ err }, 'Redis connection error'));
  const probing = setInterval(() => connection.status === 'ready' && probe(connection).catch(() => {}), PROBE_MS);
  connection.once('end', () => clearInterval(probing));
  probing.unref();
  return connection;
}

/** The servers that hold data: one, or each master of a cluster. */
export function mastersOf(connection: Connection): Redis[] {
  return connection instanceof Cluster ? connection.nodes('master') : [connection];
}
