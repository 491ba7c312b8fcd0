import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { DEFAULT_SETTINGS, type Settings } from '#core/settings';
import { SettingsFile } from './fields/settings.js';
import { type Finding, inFile } from './findings.js';
import { readJsonc } from './jsonc.js';
import { read } from './validation/field.js';
import { Place } from './validation/place.js';

/** Reads BATON_CONFIG, or else the directory's baton.json if there is one. Throws nothing. */
export function readSettings(
  variables: NodeJS.ProcessEnv,
  directory: string,
): { settings: Settings; findings: Finding[] } {
  const named = variables.BATON_CONFIG?.trim();
  const path = named ? resolve(named) : resolve(directory, 'baton.json');
  const place = new Place([], true);
  const json = named || existsSync(path) ? readJsonc(path, place) : undefined;
  const file = read(SettingsFile, json === undefined ? {} : json, place);
  return { settings: withDefaults(file, dirname(path)), findings: inFile(named || 'baton.json', place.findings) };
}

function withDefaults({ mcpServers = {}, toolModules = [], ...file }: SettingsFile, directory: string): Settings {
  const tenants = ['default'];
  return {
    ...DEFAULT_SETTINGS,
    ...file,
    directory,
    mcpServers: Object.fromEntries(Object.entries(mcpServers).map(([name, server]) => [name, { tenants, ...server }])),
    toolModules: toolModules.map((module) => ({ tenants, ...module, path: resolve(directory, module.path) })),
  };
}
