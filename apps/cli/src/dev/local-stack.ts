import { once } from 'node:events';
import { createServer } from 'node:net';
import path from 'node:path';
import { BatonClient } from '#client/index';
import type { Settings } from '#core/settings';
import { readEnvironment } from '#service/environment';
import { PrivateRedis } from '../redis/private-redis.js';
import { startServices } from '../serve.js';
import { reportError } from '../terminal/report-error.js';
import { print, say } from '../terminal/say.js';
import { keptKey, openDataFolder } from './data-folder.js';
import { claimDataFolder } from './presence.js';

export interface LocalOptions {
  workspace: string;
  settings: Settings;
  variables: NodeJS.ProcessEnv;
  /** A folder inside BATON_DATA to use instead of BATON_DATA itself. */
  dataInside?: string;
}

export interface LocalStack {
  /** Acts as the operator. */
  client: BatonClient;
  /** Lets other commands find this process, and prints the console's link. */
  announce(): void;
}

/** Runs every service in this process, on a private Redis unless REDIS_URL is set, for as long as `use` takes. */
export async function withLocalStack<T>(options: LocalOptions, use: (stack: LocalStack) => Promise<T>): Promise<T> {
  const given = (name: string): string | undefined => options.variables[name]?.trim() || undefined;
  const environment = readEnvironment(options.variables);
  const { workspace } = options;
  const data = await openDataFolder(options.variables, options.dataInside);
  const presence = await claimDataFolder(data);
  let redis: PrivateRedis | undefined;
  let services: Awaited<ReturnType<typeof startServices>> | undefined;
  try {
    const key = (environment.adminKey ??= await keptKey(data));
    if (!given('REDIS_URL')) {
      redis = await PrivateRedis.start(path.join(data, 'redis'), giveUp);
      environment.redisUrl = redis.url;
    }
    if (!given('BATON_PORT') && (await isTaken(environment.host, environment.port))) {
      say(`Port ${environment.port} is taken, so this one uses another.`);
      environment.port = 0;
    }
    if (!given('BATON_LOG_LEVEL')) environment.logLevel = 'warn';
    if (!given('BATON_DRAIN_SECONDS')) environment.drainMs = 2000;
    services = await startServices(['all'], environment, options.settings);

    const client = new BatonClient({ url: String(services.url), key });
    const announce = (): void => {
      presence.announce({ url: client.url, key, workspace, data, cwd: process.cwd() });
      // A key that the user chose may be in use elsewhere, so it is never printed.
      print(`Console: ${client.url}/${given('BATON_ADMIN_KEY') ? ' (sign in with BATON_ADMIN_KEY)' : `#key=${key}`}`);
    };
    return await use({ client, announce });
  } finally {
    await services?.stop();
    await redis?.stop();
    presence.release();
  }
}

function giveUp(error: unknown): never {
  reportError(error);
  process.exit(1);
}

async function isTaken(host: string, port: number): Promise<boolean> {
  const server = createServer();
  try {
    await once(server.listen(port, host), 'listening');
    await once(server.close(), 'close');
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
  }
}
