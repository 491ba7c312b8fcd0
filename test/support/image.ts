// Carries out the Dockerfile and reads the Compose file without Docker, with this machine's Node for the base image.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { parse } from 'yaml';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const execute = promisify(execFile);

const read = (file: string) => fs.readFileSync(path.join(ROOT, file), 'utf8');
const linesOf = (file: string) => read(file).match(/^[^#\s].*/gm)!;

/** A stage's files lie under `root`. */
export interface Image {
  root: string;
  workdir: string;
  env: Record<string, string>;
  user?: string;
  entrypoint: string[];
}

const IGNORED = linesOf('.dockerignore').map((pattern) => {
  const source = pattern.replaceAll('.', '\\.').replace(/\*\*\/|\*/g, (stars) => (stars === '*' ? '[^/]*' : '(.*/)?'));
  return new RegExp(`^${source}$`);
});

function copy(image: Image, words: string[], stages: Map<string, Image>) {
  const from = words[0]!.startsWith('--from=') ? stages.get(words.shift()!.slice('--from='.length)) : undefined;
  const destination = words.pop()!;
  for (const source of words) {
    const target = path.join(image.workdir, destination, destination.endsWith('/') ? path.basename(source) : '');
    fs.mkdirSync(path.dirname(target), { recursive: true });
    // An earlier stage is not used again, and moving is quicker.
    if (from) fs.renameSync(path.join(from.root, source), target);
    else {
      const filter = (file: string) => !IGNORED.some((pattern) => pattern.test(path.relative(ROOT, file)));
      fs.cpSync(path.join(ROOT, source), target, { recursive: true, filter });
    }
  }
}

/** Stands in for the install of the build tools, and spares the build if the sources that were copied are the same. */
async function borrowFromCheckout({ workdir }: Image) {
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(workdir, 'node_modules'));
  await execute('cp', ['-R', path.join(ROOT, 'dist'), workdir]);
}

async function run(image: Image, words: string[]) {
  const command = words.map((word) => (word.startsWith('/') ? `'${image.root}${word}'` : word)).join(' ');
  const env = { ...process.env, NODE_ENV: undefined, npm_config_prefer_offline: 'true', ...image.env };
  await execute('sh', ['-c', command], { cwd: image.workdir, env });
}

/** With `warm`, the build stage starts from this checkout's node_modules/ and dist/, as it would from a cache. */
export async function buildImage(folder: string, { warm }: { warm: boolean }): Promise<Image> {
  const stages = new Map<string, Image>();
  let image!: Image;
  for (const line of linesOf('Dockerfile')) {
    const [instruction, ...words] = line.split(' ');
    if (instruction === 'FROM') {
      const root = path.join(folder, `stage-${stages.size}`);
      fs.mkdirSync(path.join(root, 'usr/local/bin'), { recursive: true });
      stages.set(words[2] ?? 'last', (image = { root, workdir: root, env: {}, entrypoint: [] }));
    } else if (instruction === 'WORKDIR') {
      fs.mkdirSync((image.workdir = path.join(image.root, words[0]!)), { recursive: true });
    } else if (instruction === 'RUN') {
      if (warm && words.includes('--include=dev')) await borrowFromCheckout(image);
      else await run(image, warm && words.includes('build') ? [...words, '--', '--if-changed'] : words);
    } else if (instruction === 'COPY') copy(image, words, stages);
    else if (instruction === 'ENV') Object.assign(image.env, Object.fromEntries(words.map((word) => word.split('='))));
    else if (instruction === 'USER') image.user = words[0];
    else if (instruction === 'ENTRYPOINT') image.entrypoint = JSON.parse(words.join(' '));
    else if (instruction !== 'EXPOSE' && instruction !== 'CMD') throw new Error(`Cannot carry out: ${line}`);
  }
  return image;
}

/** The services, with `${NAME}`, `${NAME:-default}` and `${NAME:?advice}` filled in. */
export function composeServices(variables: Record<string, string>): Record<string, any> {
  const text = read('docker-compose.yml').replace(/\$\{(\w+)(?::([-?])(.*?))?\}/g, (_, name, sign, rest = '') => {
    if (!variables[name] && sign === '?') throw new Error(`${name}: ${rest}`);
    return variables[name] || rest;
  });
  return parse(text, { merge: true }).services;
}
