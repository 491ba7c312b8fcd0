// `node --import` this file to run the test harness outside Jest. The product itself comes from dist/.
import { readFile } from 'node:fs/promises';
import { register } from 'node:module';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) register(import.meta.url);

export function resolve(specifier, context, next) {
  const isSibling = context.parentURL?.endsWith('.ts') && specifier.startsWith('.') && !specifier.includes('/dist/');
  return next(isSibling ? specifier.replace(/\.js$/, '.ts') : specifier, context);
}

export async function load(url, context, next) {
  if (!url.endsWith('.ts')) return next(url, context);
  const { transform } = await import('@swc/core');
  const jsc = { target: 'es2022', parser: { syntax: 'typescript' } };
  const { code } = await transform(await readFile(new URL(url), 'utf8'), { jsc });
  return { format: 'module', source: code, shortCircuit: true };
}
