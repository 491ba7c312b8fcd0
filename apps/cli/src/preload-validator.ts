import { createRequire } from 'node:module';

/**
 * class-validator's entry point loads some 300 files, which takes longer than checking a workspace. The package also
 * ships the same code as one file: once that is in the cache under the entry point's name, every import gets it.
 */
export function preloadValidator(): void {
  const require = createRequire(import.meta.url);
  const bundle = require.resolve('class-validator/bundles/class-validator.umd.min.js');
  require(bundle);
  require.cache[require.resolve('class-validator')] = require.cache[bundle];
}
