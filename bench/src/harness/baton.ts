import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { Redis } from 'ioredis';
import { Pool } from 'undici';
import { findRedisServer } from '../../../dist/apps/cli/src/redis/find-redis.js';
import { BatonClient, type Run, type StartRun } from '../../../dist/libs/client/src/index.js';
import { type Child, freePort } from '../../../test/support/processes.js';
import type { Lab } from './lab.js';
import { post } from './listen.js';
import { type Cost, costOf } from './usage.js';

export const BIN = fileURLToPath(new URL('../../../dist/apps/cli/src/main.js', import.meta.url));
export const EVERY_SERVICE = ['gateway', 'coordinator', 'worker', 'mail-router', 'flow-trigger'];
const OPERATOR_KEY = 'the-operator-key-of-the-benchmark';

/** The JSON files of a workspace, by path. */
export type Workspace = Record<string, object>;

export interface BatonOptions {
  workspace: Workspace;
  services?: string[];
  env?: NodeJS.ProcessEnv;
  /** The stub model, if it is shared with others. */
  stub?: string;
}

/** An agent whose model is one of the stub's behaviours. */
export function agent(name: string, model: string, fields: object = {}): Workspace {
  return { [`agents/${name}/agent.json`]: { description: `Plays ${model}.`, model, ...fields } };
}

/** Baton with default settings, on a Redis that syncs every write, as a user with a key reaches it. */
export class Baton {
  /** The services, then Redis. */
  readonly processes: Child[] = [];
  url = '';
  key = '';
  stub = '';
  client!: BatonClient;
  private redisPort = 0;
  private connections!: Pool;

  private constructor(private readonly lab: Lab) {}

  static async start(lab: Lab, options: BatonOptions): Promise<Baton> {
    const baton = new Baton(lab);
    baton.stub = options.stub ?? (await lab.serve('stub', 'stub-model.ts')).url;
    const redis = await baton.startRedis();
    await baton.startServices(options);
    baton.processes.push(redis);
    const operator = new BatonClient({ url: baton.url, key: OPERATOR_KEY });
    baton.key = (await operator.keys.create({ user: 'bench', roles: ['admin'] })).key;
    baton.client = new BatonClient({ url: baton.url, key: baton.key });
    baton.connections = new Pool(baton.url, { headersTimeout: 0 });
    await baton.apply(options.workspace);
    return baton;
  }

  async apply(workspace: Workspace): Promise<void> {
    await this.command(['apply', this.write(workspace), '--publish', '--force']);
  }

  write(workspace: Workspace): string {
    const folder = this.lab.subfolder();
    for (const [file, content] of Object.entries(workspace)) {
      mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
      writeFileSync(path.join(folder, file), JSON.stringify(content));
    }
    return folder;
  }

  /** Runs the command line, and gives what it printed. */
  async command(args: string[]): Promise<string> {
    const env = { BATON_URL: this.url, BATON_KEY: this.key };
    const child = this.lab.spawn('baton', process.execPath, [BIN, ...args], { env });
    const status = await child.exited;
    assert.equal(status, 0, child.lines.items.join('\n'));
    return child.lines.items.join('\n');
  }

  async send<Reply>(method: 'GET' | 'POST', route: string, body?: object): Promise<Reply> {
    const headers = { authorization: `Bearer ${this.key}`, 'content-type': 'application/json' };
    const response = await this.connections.request({ method, path: route, headers, body: JSON.stringify(body) });
    const text = await response.body.text();
    assert.ok(response.statusCode < 300, text);
    return JSON.parse(text) as Reply;
  }

  begin(body: StartRun): Promise<Run> {
    return this.send('POST', '/v1/runs', body);
  }

  /** Starts a run, or waits for one that has begun, and checks its answer. */
  async run(run: StartRun | Run, expected: string): Promise<Run> {
    const ended = await ('id' in run
      ? this.send<Run>('GET', `/v1/runs/${run.id}?wait=600`)
      : this.send<Run>('POST', '/v1/runs?wait=600', run));
    assert.equal(ended.output, expected, ended.error?.message);
    return ended;
  }

  cost<T>(action: () => Promise<T>): Promise<Cost<T>> {
    return costOf(this.processes, action);
  }

  /** Resolves once the stub has had this many calls in all. */
  async modelCalls(atLeast = 0): Promise<number> {
    return post(`${this.stub}/calls`, { atLeast });
  }

  /** Lets the stub answer the calls that it holds. */
  async release(): Promise<void> {
    await post(`${this.stub}/release`);
  }

  async redisBytes(): Promise<number> {
    const redis = new Redis(this.redisPort, '127.0.0.1');
    const info = await redis.info('memory');
    redis.disconnect();
    const bytes = (field: string): number => Number(new RegExp(`^${field}:(\\d+)`, 'm').exec(info)?.[1]);
    return bytes('used_memory') - bytes('mem_not_counted_for_evict') - bytes('mem_clients_normal');
  }

  private async startRedis(): Promise<Child> {
    this.redisPort = await freePort();
    const { command, env } = await findRedisServer();
    const args = `--port ${this.redisPort} --bind 127.0.0.1 --appendonly yes --appendfsync always --save`.split(' ');
    const redis = this.lab.spawn('redis', command, [...args, ''], { env, cwd: this.lab.subfolder() });
    await redis.says(/Ready to accept/);
    return redis;
  }

  private async startServices({ services = ['all'], env: own }: BatonOptions): Promise<void> {
    const port = await freePort();
    this.url = `http://127.0.0.1:${port}`;
    const env = {
      REDIS_URL: `redis://127.0.0.1:${this.redisPort}`,
      BATON_ADMIN_KEY: OPERATOR_KEY,
      BATON_PORT: String(port),
      OPENAI_BASE_URL: `${this.stub}/v1`,
      ...own,
    };
    const flags = this.lab.profiles ? ['--cpu-prof', `--cpu-prof-dir=${this.lab.profiles}`] : [];
    for (const service of services) {
      this.processes.push(this.lab.spawn(service, process.execPath, [...flags, BIN, 'serve', service], { env }));
    }
    await Promise.all(this.processes.map((child) => child.says(/"msg":"Ready"/)));
  }
}
