// Takes a clone from any state to installed and built, and does nothing that is already done.
// With --no-install, as npm's `prepare` step, it only builds, and only where the build tools are installed.
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { ROOT, run } from './run.mjs';

process.chdir(ROOT);

const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

function checkNode() {
  const least = readJson('package.json').engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(least, 'en', { numeric: true }) >= 0) return true;
  console.error(`Baton needs Node ${least} or later, and this is ${process.versions.node}.`);
  return false;
}

function isInstalled() {
  // `npm ci` would empty the folder that a link points to, and that folder belongs to someone else.
  if (lstatSync('node_modules', { throwIfNoEntry: false })?.isSymbolicLink()) return true;
  // npm writes this record last, so an interrupted install has none.
  const record = 'node_modules/.package-lock.json';
  if (!existsSync(record)) return false;
  const installed = readJson(record).packages;
  return Object.entries(readJson('package-lock.json').packages).every(
    ([folder, { version, optional }]) => !folder || optional || installed[folder]?.version === version,
  );
}

async function install() {
  if (isInstalled()) return true;
  console.error('Installing the dependencies...');
  return run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']);
}

const build = () => run(process.execPath, ['apps/cli/scripts/build.mjs', '--if-changed']);

const succeeded = process.argv.includes('--no-install')
  ? !existsSync('node_modules/typescript') || (await build())
  : checkNode() && (await install()) && (await build());
process.exitCode = succeeded ? 0 : 1;
