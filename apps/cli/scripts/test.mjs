// Gets Redis once, before the test files would all ask for it, and runs Jest with the arguments given.
import path from 'node:path';
import { findRedisServer } from '../../../dist/apps/cli/src/redis/find-redis.js';
import { run } from './run.mjs';

const { command, env } = await findRedisServer().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
const PATH = path.isAbsolute(command) ? `${env.PATH}${path.delimiter}${path.dirname(command)}` : env.PATH;
const passed = await run('npm', ['run', '--silent', 'jest', '--', ...process.argv.slice(2)], {
  env: { ...env, PATH, REDIS_SERVER: command },
  stdio: 'inherit',
});
process.exitCode = passed ? 0 : 1;
