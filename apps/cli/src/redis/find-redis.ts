import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { BatonError, messageOf } from '#core/errors';
import { privateFolder } from '../private-folder.js';
import { say } from '../terminal/say.js';
import { PACKAGE_MANAGERS, type PackageManager } from './package-managers.js';

export interface RedisServer {
  command: string;
  /** The whole environment to start it with. */
  env: NodeJS.ProcessEnv;
}

const OLDEST_VERSION = 7;
const UNFINISHED = 'unfinished-';
const ABANDONED_AFTER_MS = 60 * 60_000;

/** `REDIS_SERVER`, or Redis or Valkey on PATH, or a copy in the user's cache folder, fetched if need be. */
export async function findRedisServer(): Promise<RedisServer> {
  const { env } = process;
  if (env.REDIS_SERVER) {
    // It is started in another folder.
    const server = { command: env.REDIS_SERVER.includes('/') ? path.resolve(env.REDIS_SERVER) : env.REDIS_SERVER, env };
    if (await works(server)) return server;
    throw new BatonError('no_redis', `REDIS_SERVER is "${env.REDIS_SERVER}", which does not run as Redis 7 or later.`);
  }
  for (const command of [...onPath('redis-server'), ...onPath('valkey-server')]) {
    if (await works({ command, env })) return { command, env };
  }

  const copy = path.join(await cacheFolder(), `redis-${process.platform}-${process.arch}`);
  if (existsSync(copy)) {
    const cached = await serverIn(copy);
    if (cached) return cached;
    await rm(copy, { recursive: true, force: true });
  }
  for (const manager of PACKAGE_MANAGERS.filter(({ command }) => onPath(command).length > 0)) {
    say(`No Redis 7 or Valkey on PATH. Getting one ${manager.how}, for ${copy}`);
    await fetchInto(copy, manager).catch((error) => say(`That failed: ${messageOf(error).trim().split('\n').pop()}`));
    const fetched = await serverIn(copy);
    if (fetched) return fetched;
  }
  throw new BatonError('no_redis', 'Install Redis 7 or Valkey so that redis-server or valkey-server is on PATH.');
}

/** The copy appears in one step, whole and tried, so neither an interruption nor a second caller can spoil it. */
async function fetchInto(copy: string, manager: PackageManager): Promise<void> {
  await removeAbandoned(path.dirname(copy));
  const unfinished = await mkdtemp(path.join(path.dirname(copy), UNFINISHED));
  try {
    await manager.fetch(unfinished);
    if (!(await serverIn(unfinished))) throw new Error('its Redis is older than version 7, or does not run here.');
    await rename(unfinished, copy).catch((error: unknown) => {
      if (!existsSync(copy)) throw error;
    });
  } finally {
    await rm(unfinished, { recursive: true, force: true });
  }
}

async function removeAbandoned(cache: string): Promise<void> {
  for (const name of (await readdir(cache)).filter((name) => name.startsWith(UNFINISHED))) {
    const folder = path.join(cache, name);
    const found = await stat(folder).catch(() => undefined);
    if (found && Date.now() - found.mtimeMs > ABANDONED_AFTER_MS) await rm(folder, { recursive: true, force: true });
  }
}

async function serverIn(folder: string): Promise<RedisServer | undefined> {
  const command = ['bin', 'usr/bin'].map((bin) => path.join(folder, bin, 'redis-server')).find(existsSync);
  if (!command) return undefined;
  // Debian's packages keep their libraries in a folder named for the architecture.
  const libraries = [];
  for (const parent of ['lib', 'usr/lib'].map((name) => path.join(folder, name)).filter(existsSync)) {
    const names = (await readdir(parent)).filter((name) => name.includes('-linux-'));
    libraries.push(...names.map((name) => path.join(parent, name)));
  }
  const LD_LIBRARY_PATH = [...libraries, process.env.LD_LIBRARY_PATH].filter(Boolean).join(':');
  const server = { command, env: { ...process.env, LD_LIBRARY_PATH } };
  return (await works(server)) ? server : undefined;
}

async function works({ command, env }: RedisServer): Promise<boolean> {
  try {
    const { stdout } = await promisify(execFile)(command, ['--version'], { env, timeout: 30_000 });
    return Number(/\bv=(\d+)/.exec(stdout)?.[1]) >= OLDEST_VERSION;
  } catch {
    return false;
  }
}

function onPath(name: string): string[] {
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  return folders.map((folder) => path.resolve(folder, name)).filter(existsSync);
}

async function cacheFolder(): Promise<string> {
  try {
    const folder = path.resolve(process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'baton');
    await mkdir(folder, { recursive: true });
    return folder;
  } catch {
    // Service accounts and containers often have no home to write to.
    return privateFolder();
  }
}
