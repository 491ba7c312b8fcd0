import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { BatonClient } from '#client/index';
import { BatonError } from '#core/errors';
import { type RunningDev, runningDevs } from './dev/presence.js';

/** A client for `BATON_URL` and `BATON_KEY`. A running `baton dev` supplies whichever of them is not set. */
export async function connect(): Promise<BatonClient> {
  let url = process.env.BATON_URL?.trim();
  let key = process.env.BATON_KEY?.trim();
  if (!url) {
    const dev = chooseDev(await runningDevs(), process.cwd(), dataFolderGiven());
    url = dev?.url ?? `http://127.0.0.1:${process.env.BATON_PORT?.trim() || 7400}`;
    key ||= dev?.key;
    if (!key) {
      throw new BatonError('no_server', 'No `baton dev` is running. Start one, or set BATON_URL and BATON_KEY.');
    }
  } else if (!key) {
    const wanted = url.replace(/\/+$/, '').replace('//localhost:', '//127.0.0.1:');
    key = (await runningDevs()).find((dev) => dev.url === wanted)?.key;
    if (!key)
      throw new BatonError(
        'no_key',
        `Set BATON_KEY to a key for ${url}. An admin makes one with \`baton keys create\`.`,
      );
  }
  // A wrong address should fail at once, while a gateway that restarts in the middle of a run is worth waiting for.
  const impatient = new BatonClient({ url, key, retrySeconds: 0, timeoutSeconds: 10 });
  await impatient.request('GET', '/healthz').catch((error: BatonError) => {
    if (error.code === 'unreachable') throw error;
  });
  return new BatonClient({ url, key });
}

/** The one with this data folder, if one is given. Otherwise the one nearest above `cwd`, or else the only one. */
export function chooseDev(devs: RunningDev[], cwd: string, data?: string): RunningDev | undefined {
  const nearness = (dev: RunningDev): number =>
    Math.max(...[dev.workspace, dev.cwd].map((folder) => (isWithin(cwd, folder) ? folder.length : 0)));
  const candidates = devs.filter((dev) => data === undefined || isWithin(dev.data, data));
  const best = Math.max(...candidates.map(nearness));
  const nearest = candidates.filter((dev) => nearness(dev) === best);
  if (nearest.length <= 1) return nearest[0];
  const choices = nearest.map((dev) => `\n  BATON_URL=${dev.url}   (${dev.workspace})`).join('');
  throw new BatonError('several_servers', `More than one \`baton dev\` is running. Choose one with:${choices}`);
}

function dataFolderGiven(): string | undefined {
  const given = process.env.BATON_DATA?.trim();
  if (!given) return undefined;
  return existsSync(given) ? realpathSync(given) : path.resolve(given);
}

function isWithin(inner: string, outer: string): boolean {
  return path.relative(outer, inner).split(path.sep)[0] !== '..';
}
