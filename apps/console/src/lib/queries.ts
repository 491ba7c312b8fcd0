import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { isPassing } from '#client/connection';
import { BatonError } from '#core/errors';
import { LIMITS } from '#core/limits';

/** For lists that are fetched whole. */
export const LARGEST_PAGE = { limit: LIMITS.pageSize };

/** How often what changes by itself is fetched again. */
export const REFRESH_MS = 2000;

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof BatonError && statuses.includes(error.status);
}

/** Every change refreshes all that is on screen, so no page has to know what else a change touches. */
export function createQueryClient(onKeyRefused: () => void): QueryClient {
  const onError = (error: unknown): void => {
    if (hasStatus(error, 401)) onKeyRefused();
  };
  // The typed client does the retrying, and a gateway on this machine is there even when the browser is offline.
  const policy = { retry: false, networkMode: 'always' } as const;
  const queries: QueryClient = new QueryClient({
    defaultOptions: {
      queries: { ...policy, refetchInterval: ({ state }) => isPassing(state.error) && REFRESH_MS },
      mutations: policy,
    },
    queryCache: new QueryCache({ onError }),
    mutationCache: new MutationCache({ onError, onSettled: () => void queries.invalidateQueries() }),
  });
  return queries;
}
