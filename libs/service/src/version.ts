import { createRequire } from 'node:module';

export const VERSION = (createRequire(import.meta.url)('baton-agents/package.json') as { version: string }).version;
