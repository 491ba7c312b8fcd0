import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const MAIN = path.join(ROOT, 'dist/apps/cli/src/main.js');

type Variables = Record<string, string | undefined>;

/** A process, and what it has written so far. */
export class Launched {
  stdout = '';
  stderr = '';
  readonly ended: Promise<{ status: number | null; stdout: string; stderr: string }>;
  private unread = '';
  private wake = () => {};

  constructor(readonly child: ChildProcess) {
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream]?.setEncoding('utf8').on('data', (text: string) => {
        this[stream] += text;
        this.unread += text;
        this.wake();
      });
    }
    this.ended = once(child, 'close').then(([status]) => ({ status, stdout: this.stdout, stderr: this.stderr }));
  }

  /** Waits for a match in either stream, after the previous one. */
  async says(pattern: RegExp): Promise<RegExpExecArray> {
    for (let hasEnded = false; ;) {
      const match = pattern.exec(this.unread);
      if (match) {
        this.unread = this.unread.slice(match.index + match[0].length);
        return match;
      }
      if (hasEnded) throw new Error(`It ended without saying ${pattern}:\n${this.stdout}${this.stderr}`);
      hasEnded = Boolean(await Promise.race([this.ended, new Promise<void>((wake) => (this.wake = wake))]));
    }
  }

  stop(signal: NodeJS.Signals = 'SIGINT') {
    this.child.kill(signal);
    return this.ended;
  }
}

/** A user's empty folder and shell. Its commands see no Baton settings, and no `baton dev` but their own. */
export class Desk {
  private readonly base = realpathSync(mkdtempSync(path.join(tmpdir(), 'desk-')));
  private readonly launched: Launched[] = [];
  readonly folder = path.join(this.base, 'my work');
  readonly variables: Variables = {
    ...Object.fromEntries(
      Object.entries(process.env).filter(
        ([name]) => !/^(BATON_|OPENAI_|REDIS_URL|npm_[^c]|npm_command|npm_config_local_prefix|FORCE_COLOR)/.test(name),
      ),
    ),
    TMPDIR: this.base,
    BATON_PORT: '0',
  };

  constructor() {
    mkdirSync(this.folder);
  }

  path(...names: string[]): string {
    return path.join(this.folder, ...names);
  }

  /** Anything but a string is written as JSON. */
  write(files: Record<string, unknown>): void {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(path.dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o755 });
    }
  }

  launch(command: string, args: string[], variables?: Variables): Launched {
    const env = { ...this.variables, ...variables };
    // A shell gets a process group of its own, so that what it starts can be ended with it.
    const launched = new Launched(spawn(command, args, { cwd: this.folder, env, detached: command === 'sh' }));
    this.launched.push(launched);
    return launched;
  }

  start(args: string[], variables?: Variables): Launched {
    return this.launch(process.execPath, [MAIN, ...args], variables);
  }

  baton(args: string[], { input, ...variables }: Variables = {}) {
    const { child, ended } = this.start(args, variables);
    child.stdin?.on('error', () => {}).end(input);
    return ended;
  }

  /** Gives stdout, and throws if the script fails. */
  async shell(script: string, variables?: Variables): Promise<string> {
    const { status, stdout, stderr } = await this.launch('sh', ['-ec', script], variables).ended;
    if (status !== 0) throw new Error(`${script}\nended with ${status}:\n${stdout}${stderr}`);
    return stdout;
  }

  async clear(): Promise<void> {
    for (const { child } of this.launched) {
      if (!child.pid || child.exitCode !== null || child.signalCode !== null) continue;
      process.kill(child.spawnfile === 'sh' ? -child.pid : child.pid, 'SIGKILL');
    }
    await Promise.all(this.launched.map(({ ended }) => ended));
    rmSync(this.base, { recursive: true, force: true, maxRetries: 5 });
  }
}
