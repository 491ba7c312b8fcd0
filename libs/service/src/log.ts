import { pino } from 'pino';

/** JSON lines on stderr, so that stdout stays free for a command's own output. Never log a key, header or prompt. */
export const log = pino(
  {
    base: { pid: process.pid },
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (label) => ({ level: label }) },
    // Libraries hang requests and command arguments on their errors.
    serializers: { err: (error: Error) => ({ type: error.name, message: error.message, stack: error.stack }) },
  },
  process.stderr,
);
