import { readFileSync } from 'node:fs';

const LUA = new URL('./lua/', import.meta.url);
const INCLUDE = /^-- @include (\S+)$/gm;

/** The source of `lua/NAME.lua`, with each `-- @include other` replaced by that file, once. */
export function scriptSource(name: string, included = new Set<string>()): string {
  if (included.has(name)) return '';
  included.add(name);
  const source = readFileSync(new URL(`${name}.lua`, LUA), 'utf8').replaceAll('\r\n', '\n');
  return source.replace(INCLUDE, (_, other: string) => scriptSource(other, included));
}
