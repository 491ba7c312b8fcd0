import type { Settings } from '#core/settings';
import { log } from '#service/log';
import { refuseErrors, warningsIn } from './findings.js';
import { readSettings } from './read-settings.js';

/** The settings, for a service: logs warnings, and throws all errors. */
export function loadSettings(variables: NodeJS.ProcessEnv, directory = process.cwd()): Settings {
  const { settings, findings } = readSettings(variables, directory);
  for (const warning of warningsIn(findings)) log.warn(warning);
  refuseErrors('invalid_settings', findings);
  return settings;
}
