// The built product as real processes, on a real Redis, with a scripted model. Build before you run these tests.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { BatonClient } from '#client/index';
import { type StandIn, startStandIn } from '#models/stand-in';
import { Child, freePort } from './processes.js';
import { RedisServers, TOPOLOGY, type Topology } from './redis-servers.js';
import { TestTenant, type Workspace } from './tenant.js';
import { startToolRelay } from './tool-relay.js';
import { Wire } from './wire.js';

export const BIN = fileURLToPath(new URL('../../dist/apps/cli/src/main.js', import.meta.url));
export const OPERATOR_KEY = 'the-operator-key-of-the-tests';
export const EVERY_SERVICE = ['gateway', 'coordinator', 'worker', 'mail-router', 'flow-trigger'];
const RELAY_TOOLS = fileURLToPath(new URL('../fixtures/relay-tools.mjs', import.meta.url));

export interface StackOptions {
  /** One process for each. By default a single one serves `all`. */
  services?: string[];
  /** baton.json. As a function, it gets the scripted model's URL. */
  settings?: object | ((modelUrl: string) => object);
  env?: NodeJS.ProcessEnv;
  redisArgs?: string[];
  topology?: Topology;
  /** The services reach Redis through `stack.wire`. */
  wired?: boolean;
}

export class Stack {
  readonly children: Child[] = [];
  private readonly tenants = new Map<string, TestTenant>();
  private tools?: Awaited<ReturnType<typeof startToolRelay>>;
  private isStopped = false;
  readonly wire = new Wire();
  servers!: RedisServers;
  folder = '';
  url = '';
  env: NodeJS.ProcessEnv = {};
  model!: StandIn;
  operator!: BatonClient;

  constructor(private readonly options: StackOptions = {}) {}

  async start() {
    const { services = ['all'], settings, env, redisArgs = [], topology = TOPOLOGY, wired } = this.options;
    this.folder = fs.mkdtempSync(path.join(os.tmpdir(), 'baton-test-'));
    process.once('exit', this.killAll);
    this.model = await startStandIn((request) => {
      const [tenant = '', ...name] = request.model.split('/');
      return this.tenantNamed(tenant).answerModel(name.join('/'), request);
    });
    this.tools = await startToolRelay((call) => this.tenantNamed(call.tenant).answerTool(call));
    const own = typeof settings === 'function' ? settings(this.model.url) : settings;
    const file = { toolModules: [{ path: RELAY_TOOLS, tenants: ['*'] }], ...own };
    fs.writeFileSync(path.join(this.folder, 'baton.json'), JSON.stringify(file));

    this.servers = new RedisServers({
      topology,
      folder: this.folder,
      args: redisArgs,
      wire: wired ? this.wire : undefined,
      spawn: (name, args) => this.spawn(name, process.env.REDIS_SERVER ?? 'redis-server', args, process.env),
    });
    await this.servers.create();
    this.url = `http://127.0.0.1:${await freePort()}`;
    this.operator = new BatonClient({ url: this.url, key: OPERATOR_KEY });
    this.env = {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(BATON|OPENAI)_/.test(name))),
      ...this.servers.env,
      BATON_ADMIN_KEY: OPERATOR_KEY,
      BATON_PORT: new URL(this.url).port,
      OPENAI_BASE_URL: this.model.url,
      OPENAI_API_KEY: 'the-provider-key-of-the-tests',
      TEST_TOOLS_URL: this.tools.url,
      ...env,
    };
    await Promise.all(services.map((service) => this.serve(service)));
    return this;
  }

  /** Also after a kill: it finds its files again. */
  startRedis() {
    return this.servers.restart();
  }

  /** Starts one more process, and gives it once it is ready. */
  async serve(service: string, env?: NodeJS.ProcessEnv) {
    const child = this.launch(service, env);
    await child.says(/"msg":"Ready"/);
    return child;
  }

  launch(service: string, env?: NodeJS.ProcessEnv) {
    return this.spawn(service, process.execPath, [BIN, 'serve', service], env);
  }

  /** The first running process of a service, or `redis`. */
  process(name: string) {
    const child = this.processes(name)[0];
    if (!child) throw new Error(`No ${name} is running.`);
    return child;
  }

  /** Those of this name that are running, or all that are. */
  processes(name?: string) {
    return this.children.filter((each) => each.isRunning && (!name || each.name === name));
  }

  /** For looking at the store, and for breaking it. */
  get redis() {
    return this.servers.client;
  }

  /** All that the services have logged. */
  get logs() {
    return this.children
      .filter(({ name }) => name !== 'redis' && name !== 'sentinel')
      .flatMap(({ lines }) => lines.items);
  }

  async tenant(workspace: Workspace = {}, options?: { publish?: boolean }) {
    const tenant = new TestTenant(`tenant-${this.tenants.size + 1}`, this.operator);
    this.tenants.set(tenant.id, tenant);
    return (await tenant.open()).define(workspace, options);
  }

  /** Requests that a strict provider would refuse, errors in scripts, and errors that the services did not expect. */
  takeFaults() {
    const unexpected = this.logs.filter((line) => /A turn failed|A request failed|The rescuer failed/.test(line));
    return [...this.model.faults.splice(0), ...unexpected];
  }

  async stop() {
    this.isStopped = true;
    process.off('exit', this.killAll);
    this.servers?.disconnect();
    this.wire.close();
    await this.killAll();
    this.tools?.close();
    await this.model?.close();
    fs.rmSync(this.folder, { recursive: true, force: true });
  }

  private readonly killAll = () => Promise.all(this.children.map((child) => child.kill()));

  private spawn(name: string, command: string, args: string[], env?: NodeJS.ProcessEnv) {
    // A test that has run out of time goes on, and no one would end what it starts.
    if (this.isStopped) throw new Error('The stack has been stopped.');
    const child = new Child(name, command, args, { cwd: this.folder, env: { ...this.env, ...env } });
    this.children.push(child);
    return child;
  }

  private tenantNamed(id: string) {
    const tenant = this.tenants.get(id);
    if (!tenant) throw new Error(`There is no test tenant "${id}".`);
    return tenant;
  }
}
