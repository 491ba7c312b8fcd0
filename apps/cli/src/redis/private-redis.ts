import { type ChildProcess, spawn } from 'node:child_process';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { BatonError } from '#core/errors';
import { LONGEST_SOCKET_PATH, privateFolder, shortHash } from '../private-folder.js';
import { askSocket } from '../socket.js';
import { say } from '../terminal/say.js';
import { findRedisServer, type RedisServer } from './find-redis.js';

/**
 * Becomes Redis, and leaves behind a shell that reads a pipe from this process. The system closes the pipe however this
 * process ends, and the shell then kills its own process group, which holds nothing but itself and Redis.
 */
const TETHER = '(read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-';
const STOP_MS = 5000;
const POLL_MS = 20;

/** A Redis for this process alone: every write synced to `folder`, no TCP port, started again if it dies. */
export class PrivateRedis {
  private child?: ChildProcess;
  private closed: Promise<unknown> = Promise.resolve();
  private stopping = false;

  private constructor(
    private readonly server: RedisServer,
    private readonly folder: string,
    private readonly socket: string,
    private readonly onLost: (error: unknown) => void,
  ) {}

  /** `onLost` is called if Redis dies and does not come back. */
  static async start(folder: string, onLost: (error: unknown) => void): Promise<PrivateRedis> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    let socket = path.join(folder, 'redis.sock');
    if (Buffer.byteLength(socket) > LONGEST_SOCKET_PATH) {
      socket = path.join(await privateFolder(), `redis-${shortHash(folder)}.sock`);
    }
    const redis = new PrivateRedis(await findRedisServer(), folder, socket, onLost);
    if ((await redis.ping()) !== undefined) {
      throw new BatonError('already_running', `Another Redis uses ${folder}. Stop it, or set BATON_DATA.`);
    }
    await redis.launch();
    return redis;
  }

  get url(): string {
    return `redis+unix://${pathToFileURL(this.socket).pathname}`;
  }

  async stop(): Promise<void> {
    this.stopping = true;
    this.child?.kill('SIGTERM');
    const timer = setTimeout(() => this.child?.kill('SIGKILL'), STOP_MS);
    await this.closed;
    clearTimeout(timer);
  }

  private async launch(): Promise<void> {
    const settings = {
      port: '0',
      unixsocket: this.socket,
      unixsocketperm: '600',
      save: '',
      appendonly: 'yes',
      appendfsync: 'always',
      'maxmemory-policy': 'noeviction',
      loglevel: 'warning',
    };
    const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value]);
    const child = (this.child = spawn('/bin/sh', ['-c', TETHER, 'sh', this.server.command, ...args], {
      cwd: this.folder,
      // Redis does not start under a locale that is not installed.
      env: { ...this.server.env, LC_ALL: 'C' },
      // In a group of its own, Ctrl-C does not reach it, and the services can drain first.
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    }));
    let lastWords = '';
    const hear = (text: string): string => (lastWords = (lastWords + text).slice(-600));
    for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', hear);
    child.on('error', ({ message }) => hear(message)).on('exit', () => child.stdio[3]?.destroy());
    let running = true;
    this.closed = new Promise((resolve) => child.on('close', resolve)).then(() => (running = false));

    while (!(await this.ping())?.startsWith('+PONG')) {
      if (this.stopping) return;
      if (!running) throw new BatonError('redis_failed', `Redis did not start in ${this.folder}:\n${lastWords.trim()}`);
      await sleep(POLL_MS);
    }
    this.closed.then(() => this.relaunch()).catch(this.onLost);
  }

  private async relaunch(): Promise<void> {
    if (this.stopping) return;
    say('The private Redis stopped. Starting it again from its files.');
    await this.launch();
  }

  private ping(): Promise<string | undefined> {
    return askSocket(this.socket, 'PING\r\nQUIT\r\n');
  }
}
