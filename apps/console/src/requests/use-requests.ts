import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { UserRequest } from '#core/api/runs';
import { useAccount } from '../app/account.js';
import { REFRESH_MS } from '../lib/queries.js';

export const MOST_REQUESTS = 100;

/** The first of the questions and approvals that wait for this user. */
export function useRequests(): UseQueryResult<UserRequest[]> {
  const { client } = useAccount();
  return useQuery({
    queryKey: ['requests'],
    queryFn: () => client.runs.requests({ limit: MOST_REQUESTS }).all(MOST_REQUESTS),
    refetchInterval: 2 * REFRESH_MS,
  });
}
