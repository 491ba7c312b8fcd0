#!/usr/bin/env node
import { program } from './program.js';
import { exitWhenWritten } from './terminal/exit.js';
import { reportError } from './terminal/report-error.js';

// A reader that has seen enough, such as `head`, is no error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') process.exit();
  reportError(error);
  process.exit(1);
});
// Nor is a reader of the progress that has gone, or a terminal that has closed: the work goes on.
process.stderr.on('error', () => {});

try {
  await program.parseAsync();
} catch (error) {
  reportError(error);
  // A start that failed halfway may have left connections open.
  await exitWhenWritten(1);
}
