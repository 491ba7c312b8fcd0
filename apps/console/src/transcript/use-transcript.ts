import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useAccount } from '../app/account.js';
import { LARGEST_PAGE } from '../lib/queries.js';
import { type Line, linesOf } from './lines.js';

/** A session's whole transcript. It is fetched again only when `version` changes. */
export function useTranscript(session: string, version: string): UseQueryResult<Line[]> {
  const { client } = useAccount();
  return useQuery({
    queryKey: ['transcript', session, version],
    queryFn: async () => linesOf(await client.sessions.messages(session, LARGEST_PAGE).all()),
    placeholderData: (earlier, query) => (query?.queryKey[1] === session ? earlier : undefined),
    staleTime: 'static',
    gcTime: 0,
  });
}
