import { execFile } from 'node:child_process';
import { mkdir, readdir, rm, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';

/** A way to get Redis without root. `fetch` leaves a `redis-server` in `bin` or `usr/bin` of an empty folder. */
export interface PackageManager {
  command: string;
  /** Ends the sentence "Getting one ...". */
  how: string;
  fetch(folder: string): Promise<void>;
}

const TIMEOUT_MS = 10 * 60_000;

async function run(command: string, args: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)(command, args, { timeout: TIMEOUT_MS, maxBuffer: 2 ** 26 });
  return stdout.trim();
}

const apt: PackageManager = {
  command: 'apt-get',
  how: 'with apt, without installing it on the system',
  async fetch(folder) {
    const scratch = path.join(folder, 'apt');
    const archives = path.join(scratch, 'archives');
    const lists = path.join(scratch, 'lists');
    for (const made of [archives, lists]) await mkdir(path.join(made, 'partial'), { recursive: true });
    // The system's hooks would act on the system's own folders.
    const config = path.join(scratch, 'apt.conf');
    const hooks = ['Pre-Invoke', 'Post-Invoke', 'Post-Invoke-Success'];
    await writeFile(config, hooks.map((hook) => `#clear APT::Update::${hook};\n`).join(''));
    const settings = [
      `Dir::State::Lists=${lists}`,
      `Dir::Cache=${scratch}`,
      `Dir::Cache::Archives=${archives}`,
      'Debug::NoLocking=true',
      'Acquire::Languages=none',
    ];
    const aptGet = (...args: string[]): Promise<string> =>
      run('apt-get', ['-qq', '-c', config, ...settings.flatMap((setting) => ['-o', setting]), ...args]);

    // One broken source fails the update, though the others are read. The download tells whether that mattered.
    await aptGet('update').catch(() => undefined);
    await aptGet('install', '--download-only', '--reinstall', '--no-install-recommends', 'redis-server', 'redis-tools');
    for (const file of await readdir(archives)) {
      if (file.endsWith('.deb')) await run('dpkg', ['-x', path.join(archives, file), folder]);
    }
    await rm(scratch, { recursive: true });
  },
};

function conda(command: string): PackageManager {
  return {
    command,
    how: `from conda-forge with ${command}`,
    async fetch(folder) {
      // It wants to make the folder itself.
      await rm(folder, { recursive: true });
      await run(command, [
        'create',
        '-qy',
        '-p',
        folder,
        '--override-channels',
        '-c',
        'conda-forge',
        'redis-server>=7',
      ]);
    },
  };
}

const homebrew: PackageManager = {
  command: 'brew',
  how: 'with `brew install redis`, without starting its service',
  async fetch(folder) {
    await run('brew', ['install', 'redis']);
    await symlink(path.join(await run('brew', ['--prefix', 'redis']), 'bin'), path.join(folder, 'bin'));
  },
};

export const PACKAGE_MANAGERS = [apt, conda('micromamba'), conda('mamba'), conda('conda'), homebrew];
