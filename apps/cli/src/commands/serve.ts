import { once } from 'node:events';
import { loadSettings } from '#catalog/settings';
import { readEnvironment } from '#service/environment';
import { log } from '#service/log';
import { interruption } from '../interruption.js';
import { startServices } from '../serve.js';
import type { Service } from '../services.js';
import { exitWhenWritten } from '../terminal/exit.js';

export async function serve(service: Service | 'all'): Promise<void> {
  const environment = readEnvironment(process.env);
  const interrupted = once(interruption('SIGTERM', 'SIGINT'), 'abort').then(() => undefined);
  if (!environment.adminKey && (service === 'gateway' || service === 'all')) {
    log.warn('BATON_ADMIN_KEY is not set, so only keys that were made earlier work.');
  }
  const services = await Promise.race([startServices([service], environment, loadSettings(process.env)), interrupted]);
  await interrupted;
  log.info('Draining');
  await services?.stop();
  await exitWhenWritten(0);
}
