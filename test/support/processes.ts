import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { createInterface } from 'node:readline';
import { Journal } from './signals.js';

/** A child process, and the lines that it writes. */
export class Child {
  readonly lines = new Journal<string>();
  /** Its exit code, or null if a signal ended it. */
  readonly exited: Promise<number | null>;
  readonly process: ChildProcess;

  constructor(
    readonly name: string,
    command: string,
    args: string[],
    options: { cwd: string; env: NodeJS.ProcessEnv },
  ) {
    this.process = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    for (const input of [this.process.stdout!, this.process.stderr!]) {
      createInterface({ input }).on('line', (line) => this.lines.add(line));
    }
    this.exited = once(this.process, 'close').then(([code]) => code);
  }

  get isRunning() {
    return this.process.exitCode === null && this.process.signalCode === null;
  }

  /** Rejects if it exits first. */
  says(pattern: RegExp): Promise<string> {
    const died = this.exited.then(() =>
      Promise.reject(new Error(`${this.name} exited:\n${this.lines.items.join('\n')}`)),
    );
    return Promise.race([this.lines.find((line) => pattern.test(line)), died]);
  }

  kill(signal: NodeJS.Signals = 'SIGKILL') {
    this.process.kill(signal);
    return this.exited;
  }

  freeze() {
    this.process.kill('SIGSTOP');
  }

  thaw() {
    this.process.kill('SIGCONT');
  }
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
