// Compiles the services and the console into dist/.
//   --if-changed   does nothing if no source has changed since the last whole build
//   --noCheck      skips the type check and the console
// Further arguments go to tsc.
import { createHash } from 'node:crypto';
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT, run } from './run.mjs';

process.chdir(ROOT);

const BIN = JSON.parse(readFileSync('package.json', 'utf8')).bin.baton;
const ifChanged = process.argv.includes('--if-changed');
const tscArguments = process.argv.slice(2).filter((argument) => argument !== '--if-changed');

function filesIn(folder) {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name !== 'node_modules' && !/\.test\.tsx?$/.test(name))
    .flatMap((entry) => (entry.isDirectory() ? filesIn(path.join(folder, entry.name)) : path.join(folder, entry.name)));
}

/** Remembers what one part of dist/ was built from. */
function stamp(name, output, folders) {
  const hash = createHash('sha256');
  const files = ['tsconfig.json', 'package-lock.json', ...folders.flatMap(filesIn)].filter(existsSync).sort();
  for (const file of files) hash.update(`${file}\0`).update(readFileSync(file));
  const sources = hash.digest('hex');
  const file = `dist/.${name}-sources`;
  return {
    isCurrent: existsSync(output) && existsSync(file) && readFileSync(file, 'utf8') === sources,
    record: (isWhole) => writeFileSync(file, isWhole ? sources : ''),
  };
}

async function buildServices() {
  const apps = readdirSync('apps').filter((app) => app !== 'console' && existsSync(`apps/${app}/src`));
  const { isCurrent, record } = stamp('services', BIN, ['libs', ...apps.map((app) => `apps/${app}/src`)]);
  if (ifChanged && isCurrent) return true;
  if (ifChanged) console.error('Building the services...');
  const outcomes = await Promise.all([
    run(process.execPath, ['node_modules/typescript/bin/tsc', ...tscArguments]),
    run(process.execPath, ['apps/gateway/scripts/build-docs.mjs']),
  ]);
  const passed = outcomes.every(Boolean);
  cpSync('libs/store/src/lua', 'dist/libs/store/src/lua', { recursive: true });
  if (existsSync(BIN)) chmodSync(BIN, 0o755);
  record(passed && tscArguments.length === 0);
  return passed;
}

async function buildConsole() {
  const config = 'apps/console/vite.config.ts';
  if (tscArguments.includes('--noCheck') || !existsSync(config)) return true;
  const { isCurrent, record } = stamp('console', 'dist/apps/console/index.html', [
    'apps/console',
    'libs/core',
    'libs/client',
  ]);
  if (isCurrent) return true;
  if (ifChanged) console.error('Building the console...');
  const vite = ['node_modules/vite/bin/vite.js', 'build', '--config', config, '--logLevel', 'warn'];
  const passed = await run(process.execPath, vite, { env: { ...process.env, NODE_ENV: 'production' } });
  if (passed) record(true);
  return passed;
}

const outcomes = await Promise.all([buildServices(), buildConsole()]);
process.exitCode = outcomes.every(Boolean) ? 0 : 1;
