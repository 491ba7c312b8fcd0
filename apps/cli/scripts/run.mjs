import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

/** Runs a step of the set-up, and tells whether it succeeded. It writes to stderr: stdout is for the command's result. */
export async function run(command, args, options) {
  const [status] = await once(spawn(command, args, { cwd: ROOT, stdio: ['ignore', 2, 2], ...options }), 'exit');
  return status === 0;
}
