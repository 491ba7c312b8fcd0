import { expect, test } from '@jest/globals';
import { DEFAULT_SETTINGS } from '#core/settings';
import { folderWith } from '../../../test/support/folders.js';
import { loadSettings } from './settings.js';

test('a folder without baton.json has the defaults', () => {
  const directory = folderWith();
  expect(loadSettings({}, directory)).toEqual({ ...DEFAULT_SETTINGS, directory });
});

test('paths are relative to the file, and tools serve only the default tenant unless it says otherwise', () => {
  const toolModules = ['./a.mjs', { path: '../b.mjs', tenants: ['*'] }];
  const folder = folderWith({ 'ops/settings.json': { toolModules, mcpServers: { crm: { command: 'crm' } } } });
  expect(loadSettings({ BATON_CONFIG: `${folder}/ops/settings.json` })).toMatchObject({
    mcpServers: { crm: { tenants: ['default'] } },
    toolModules: [
      { path: `${folder}/ops/a.mjs`, tenants: ['default'] },
      { path: `${folder}/b.mjs`, tenants: ['*'] },
    ],
  });
});

test('a BATON_CONFIG that names no file is an error', () => {
  expect(() => loadSettings({ BATON_CONFIG: `${folderWith()}/none.json` })).toThrow(/none.json: cannot be read/);
});

test('lists every error, and quotes no value, which may be a secret', () => {
  const settings = { askSeconds: 0, models: { m: { apiKeyEnv: 'sk-secret' } }, mcpServers: { crm: {} } };
  const message = [
    'baton.json: models.m.apiKeyEnv: must be the name of an environment variable, not the key itself.',
    'baton.json: mcpServers.crm: needs either "command" or "url", and not both.',
    'baton.json: askSeconds: must be a positive number.',
  ].join('\n');
  expect(() => loadSettings({}, folderWith({ 'baton.json': settings }))).toThrow(new Error(message));
});
