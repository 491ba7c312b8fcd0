import { createRequire } from 'node:module';
import path from 'node:path';

const require = createRequire(import.meta.url);

/** Where Baton is installed or cloned. */
export const PACKAGE_ROOT = path.dirname(require.resolve('baton-agents/package.json'));
