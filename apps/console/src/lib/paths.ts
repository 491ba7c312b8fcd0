import type { Mode } from '#core/api/common';
import type { Named } from '#core/catalog';

export function definitionPath({ kind, name }: Named): string {
  return `/${kind}s/${encodeURIComponent(name)}`;
}

export function runPath(id: string, piece?: string): string {
  return `/runs/${encodeURIComponent(id)}${piece ? `?${new URLSearchParams({ piece })}` : ''}`;
}

export function playgroundPath({ kind, name }: Named, mode: Mode, session?: string): string {
  return `/playground?${new URLSearchParams({ kind, name, mode, ...(session && { session }) })}`;
}
