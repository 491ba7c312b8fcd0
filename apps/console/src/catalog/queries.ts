import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { DefinitionKind, DefinitionSummary, DraftView, Mode, Offerings } from '#client/index';
import type { Named } from '#core/catalog';
import { useAccount } from '../app/account.js';
import { LARGEST_PAGE } from '../lib/queries.js';

/** Editors work on drafts. Everyone else has only what is published. */
export function useDefaultMode(): Mode {
  return useAccount().isEditor ? 'debug' : 'release';
}

export function useDefinitions(kind: DefinitionKind, mode: Mode = 'debug'): UseQueryResult<DefinitionSummary[]> {
  const { client } = useAccount();
  return useQuery({
    queryKey: ['definitions', kind, mode],
    queryFn: () =>
      client
        .definitions(kind)
        .list({ mode, ...LARGEST_PAGE })
        .all(),
  });
}

/** The names of the drafts of one kind; none until they have come. */
export function useNames(kind: DefinitionKind): string[] {
  return useDefinitions(kind).data?.map(({ name }) => name) ?? [];
}

export function definitionQueryKey({ kind, name }: Named, mode: Mode): unknown[] {
  return ['definition', kind, name, mode];
}

export function useDefinition<K extends DefinitionKind>(
  named: Named<K>,
  mode: Mode,
  enabled = true,
): UseQueryResult<DraftView<K>> {
  const { client } = useAccount();
  return useQuery({
    queryKey: definitionQueryKey(named, mode),
    queryFn: () => client.definitions(named.kind).get(named.name, { mode }),
    enabled,
  });
}

export function useOfferings(): UseQueryResult<Offerings> {
  const { client } = useAccount();
  return useQuery({ queryKey: ['offerings'], queryFn: () => client.offerings() });
}
