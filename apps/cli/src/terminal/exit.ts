/** Ends the process although something, such as a tool module, may hold a connection open. Loses no output. */
export async function exitWhenWritten(status: number): Promise<never> {
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
  process.exit(status);
}
