import { createRequire, Module } from 'node:module';

/**
 * class-validator's entry point loads some 300 files, which takes longer than checking a workspace. The package also
 * ships the same code as one file: once that is in the cache under the entry point's name, every import gets it.
 */
export function preloadValidator(): void {
  const require = createRequire(import.meta.url);
  const filename = require.resolve('class-validator');
  const exports: unknown = require('class-validator/bundles/class-validator.umd.min.js');
  // Node finds the names of the exports by following the entry point's source, from `filename`.
  require.cache[filename] = Object.assign(new Module(filename), { filename, exports, loaded: true });
}
