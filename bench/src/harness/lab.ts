import { mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { Child } from '../../../test/support/processes.js';

export interface SpawnOptions {
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  uid?: number;
}

/** The folder and the processes of one scenario. */
export class Lab {
  readonly folder = mkdtempSync(path.join(os.tmpdir(), 'baton-bench-'));
  private readonly children: Child[] = [];

  constructor(
    /** Shrinks a scenario's amounts, for a quick look. */
    private readonly scale: number,
    /** Where Baton's processes write their CPU profiles. */
    readonly profiles?: string,
  ) {
    process.on('exit', this.abandon);
  }

  sized(amount: number): number {
    return Math.max(1, Math.round(amount * this.scale));
  }

  subfolder(): string {
    return mkdtempSync(path.join(this.folder, 'f'));
  }

  spawn(name: string, command: string, args: string[], { env, ...options }: SpawnOptions = {}): Child {
    const ambient = Object.entries(process.env).filter(([variable]) => !/^(BATON|OPENAI|OTEL)_/.test(variable));
    const child = new Child(name, command, args, {
      cwd: this.folder,
      ...options,
      env: { ...Object.fromEntries(ambient), ...env },
    });
    this.children.push(child);
    return child;
  }

  /** Runs one of the benchmark's own files, which prints the URL that it listens on. */
  async serve(name: string, file: string, env?: NodeJS.ProcessEnv): Promise<{ child: Child; url: string }> {
    const [hooks, entry] = ['../../../test/support/typescript-hooks.mjs', `../${file}`].map(
      (each) => new URL(each, import.meta.url),
    );
    const child = this.spawn(name, process.execPath, ['--import', String(hooks), fileURLToPath(entry!)], { env });
    return { child, url: await child.says(/^http:/) };
  }

  /** Stops each process before those that it depends on. */
  async close(): Promise<void> {
    for (const child of this.children.toReversed()) await child.kill('SIGINT');
    this.abandon();
    process.off('exit', this.abandon);
  }

  private readonly abandon = (): void => {
    for (const child of this.children) void child.kill();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  };
}
