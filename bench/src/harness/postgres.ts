import assert from 'node:assert/strict';
import { chmodSync, chownSync } from 'node:fs';
import { type Child, freePort } from '../../../test/support/processes.js';
import type { Lab } from './lab.js';

const NOBODY = 65_534;

/** PostgreSQL from PATH. By default it syncs every commit. */
export async function startPostgres(lab: Lab): Promise<{ child: Child; url: string }> {
  const [cwd, port] = [lab.subfolder(), await freePort()];
  // It refuses to run as root.
  const uid = process.getuid?.() === 0 ? NOBODY : undefined;
  if (uid) {
    chmodSync(lab.folder, 0o711);
    chownSync(cwd, uid, uid);
  }
  const init = lab.spawn('initdb', 'initdb', ['-D', '.', '-U', 'bench', '-A', 'trust', '-E', 'UTF8', '--no-locale'], {
    cwd,
    uid,
  });
  assert.equal(await init.exited, 0, init.lines.items.join('\n'));
  const settings = [`port=${port}`, 'listen_addresses=127.0.0.1', 'unix_socket_directories=', 'shared_buffers=512MB'];
  const child = lab.spawn('postgres', 'postgres', ['-D', '.', ...settings.flatMap((each) => ['-c', each])], {
    cwd,
    uid,
  });
  await child.says(/ready to accept connections/);
  return { child, url: `postgresql://bench@127.0.0.1:${port}/postgres` };
}
