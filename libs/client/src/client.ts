import type { Me, Offerings, UsageQuery, UsageRow } from '#core/api/admin';
import type { Run, StartRun } from '#core/api/runs';
import type { DefinitionKind } from '#core/documents';
import { Keys, Queues, Tenants } from './admin.js';
import { Agents, Definitions, Releases } from './catalog.js';
import { type CallOptions, type ClientOptions, Connection, type RequestOptions } from './connection.js';
import { Listing } from './listing.js';
import { POLL_SECONDS, Runs, type StartOptions } from './runs.js';
import { Memory, Sessions } from './sessions.js';

/** The gateway's routes. A refusal is thrown as a `BatonError` with the problem's `code` and `status`. */
export class BatonClient {
  readonly runs: Runs;
  readonly sessions: Sessions;
  readonly memory: Memory;
  readonly agents: Agents;
  readonly teams: Definitions<'team'>;
  readonly flows: Definitions<'flow'>;
  readonly skills: Definitions<'skill'>;
  readonly releases: Releases;
  readonly keys: Keys;
  readonly tenants: Tenants;
  readonly queues: Queues;
  private readonly connection: Connection;
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = options;
    const connection = (this.connection = new Connection(options));
    this.runs = new Runs(connection);
    this.sessions = new Sessions(connection);
    this.memory = new Memory(connection);
    this.agents = new Agents(connection);
    this.teams = new Definitions(connection, 'team');
    this.flows = new Definitions(connection, 'flow');
    this.skills = new Definitions(connection, 'skill');
    this.releases = new Releases(connection);
    this.keys = new Keys(connection);
    this.tenants = new Tenants(connection);
    this.queues = new Queues(connection);
  }

  get url(): string {
    return this.connection.url;
  }

  /** Starts a run, and resolves when it has ended or is `waiting` for a reply. A failed run is returned, not thrown. */
  async run(body: StartRun, options: Omit<StartOptions, 'wait'> = {}): Promise<Run> {
    const run = await this.runs.start(body, { ...options, wait: POLL_SECONDS });
    return run.status === 'running' ? this.runs.wait(run.id, { signal: options.signal }) : run;
  }

  /** A client that acts for this user. It needs a key with the role `service`. */
  actingFor(user: string, roles: string[] = []): BatonClient {
    return new BatonClient({ ...this.#options, user, roles });
  }

  definitions<K extends DefinitionKind>(kind: K): Definitions<K> {
    return new Definitions(this.connection, kind);
  }

  me(options?: CallOptions): Promise<Me> {
    return this.request('GET', '/v1/me', options);
  }

  /** The models, tools and MCP servers that the caller's tenant may name in a definition. */
  offerings(options?: CallOptions): Promise<Offerings> {
    return this.request('GET', '/v1/offerings', options);
  }

  usage(query?: UsageQuery, options?: CallOptions): Listing<UsageRow> {
    return new Listing(this.connection, '/v1/usage', query, options);
  }

  /** Any route. Gives the reply's JSON, its text if it is not JSON, or undefined if it is empty. */
  request<T = unknown>(method: string, path: string, options?: RequestOptions): Promise<T> {
    return this.connection.request(method, path, options);
  }
}
