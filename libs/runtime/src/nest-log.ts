import type { LoggerService } from '@nestjs/common';
import { messageOf } from '#core/errors';
import { log } from '#service/log';

/** Sends Nest's own messages to the service's log. */
export const nestLog: LoggerService = {
  log: () => {},
  warn: (message: unknown) => log.warn(messageOf(message)),
  error: (message: unknown) => log.error(message instanceof Error ? { err: message } : {}, messageOf(message)),
};
