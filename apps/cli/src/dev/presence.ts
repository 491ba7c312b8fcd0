// Each `baton dev` listens on a socket in the user's private folder. That is both its lock on its data folder and the
// way other commands find it. Unlike a file, a socket cannot speak for a process that has died.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdir, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BatonError } from '#core/errors';
import { privateFolder, shortHash } from '../private-folder.js';
import { askSocket } from '../socket.js';

export interface RunningDev {
  url: string;
  key: string;
  /** Real paths: its workspace, its data folder, and where it was started. */
  workspace: string;
  data: string;
  cwd: string;
}

export interface Presence {
  /** From now on, other commands find this process. */
  announce(dev: RunningDev): void;
  release(): void;
}

const PREFIX = 'dev-';
const ATTEMPTS = 4;

/** Throws if another process has this data folder. */
export async function claimDataFolder(data: string): Promise<Presence> {
  const prefix = `${PREFIX}${shortHash(data)}-`;
  for (let attempt = 1; ; attempt++) {
    let announcement = '';
    const own = path.join(await privateFolder(), `${prefix}${randomBytes(4).toString('hex')}.sock`);
    const server = createServer((socket) => socket.on('error', () => socket.destroy()).end(announcement));
    await once(server.listen(own), 'listening');

    // Listening comes before looking, so of two that start together at least one sees the other.
    const rivals = await askAll(prefix, own);
    if (rivals.length === 0) {
      return { announce: (dev) => (announcement = JSON.stringify(dev)), release: () => server.close() };
    }
    server.close();
    const [rival] = announced(rivals);
    if (rival || attempt === ATTEMPTS) {
      throw new BatonError(
        'already_running',
        `Baton is already running on ${data}${rival ? `, at ${rival.url}` : ''}. ` +
          'Stop that one first, or give this one another folder with BATON_DATA.',
      );
    }
    await sleep(Math.random() * 200);
  }
}

export async function runningDevs(): Promise<RunningDev[]> {
  return announced(await askAll(PREFIX));
}

function announced(answers: string[]): RunningDev[] {
  return answers.filter(Boolean).map((answer) => JSON.parse(answer) as RunningDev);
}

/** The answers of those that are alive. Removes the sockets of the rest. */
async function askAll(prefix: string, except?: string): Promise<string[]> {
  const folder = await privateFolder();
  const sockets = (await readdir(folder))
    .filter((name) => name.startsWith(prefix))
    .map((name) => path.join(folder, name));
  const answers = await Promise.all(
    sockets
      .filter((socket) => socket !== except)
      .map(async (socket) => {
        const answer = await askSocket(socket);
        if (answer === undefined) await rm(socket, { force: true });
        return answer;
      }),
  );
  return answers.filter((answer) => answer !== undefined);
}
