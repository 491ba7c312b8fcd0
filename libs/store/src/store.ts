import type { Job } from '#core/jobs';
import type { Settings } from '#core/settings';
import { connect, type Connection } from './connection.js';
import { StoreUnavailable, translateRedisError } from './errors.js';
import { shardPrefix } from './keys.js';
import { scriptSource } from './scripts.js';

export const COMMAND_TIMEOUT_MS = 4000;
const HOUR_MS = 3_600_000;

type ScriptCommand = (...args: string[]) => Promise<string>;

/** The one way to Redis for everything but queues and subscriptions. Failures that will pass are `StoreUnavailable`. */
export class Store {
  readonly redis: Connection;
  /** Since when Redis has been there and fit for use. While this is undefined, every command is refused. */
  usableSince?: number;
  /** Called after each script with the jobs that it recorded as owed. Must not throw. */
  onJobsOwed: (jobs: Job[]) => void = () => {};

  private readonly commands = new Map<string, ScriptCommand>();
  private readonly retention: string;

  constructor(url: string, { runRetentionHours, sessionRetentionHours }: Settings) {
    const sessionMs = sessionRetentionHours === null ? '' : Math.ceil(sessionRetentionHours * HOUR_MS);
    this.retention = `${Math.ceil(runRetentionHours * HOUR_MS)} ${sessionMs}`;
    // A command that was refused or has timed out must never run later, behind its caller's back.
    this.redis = connect(url, {
      enableOfflineQueue: false,
      autoResendUnfulfilledCommands: false,
      commandTimeout: COMMAND_TIMEOUT_MS,
    });
  }

  /**
   * Runs `lua/NAME.lua` on one shard, with `args` as JSON. Users' text must be inside it as JSON text, which the
   * script stores without reading it.
   */
  async script<T>(name: string, shard: number, args: object = {}): Promise<T> {
    const command = this.command(name);
    const json = JSON.stringify(args);
    const reply = await this.query(() => command(`${shardPrefix(shard)}due`, json, this.retention));
    const [value, jobs] = JSON.parse(reply) as [T, Job[]?];
    if (jobs) this.onJobsOwed(jobs);
    return value;
  }

  /** Sends plain commands. */
  async query<T>(send: (redis: Connection) => Promise<T>): Promise<T> {
    if (this.usableSince === undefined) throw new StoreUnavailable('away');
    try {
      return await send(this.redis);
    } catch (error) {
      throw translateRedisError(error as Error);
    }
  }

  close(): void {
    this.redis.disconnect();
  }

  private command(name: string): ScriptCommand {
    let command = this.commands.get(name);
    if (!command) {
      const method = `baton/${name}`;
      this.redis.defineCommand(method, { numberOfKeys: 1, lua: scriptSource(name) });
      command = (Reflect.get(this.redis, method) as ScriptCommand).bind(this.redis);
      this.commands.set(name, command);
    }
    return command;
  }
}
