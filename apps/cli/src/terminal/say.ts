/** Progress and notices go to stderr, so that stdout holds only what a command was asked for. */
export function say(line: string): void {
  process.stderr.write(`${line}\n`);
}

export function print(line: string): void {
  process.stdout.write(`${line}\n`);
}
