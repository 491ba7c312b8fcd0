import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { BatonClient } from '#client/index';
import { useAccount } from '../app/account.js';
import { LARGEST_PAGE } from '../lib/queries.js';
import { type Line, linesOf } from './lines.js';

export async function fetchTranscript(client: BatonClient, session: string): Promise<Line[]> {
  return linesOf(await client.sessions.messages(session, LARGEST_PAGE).all());
}

/** A session's whole transcript. It is fetched again only when `version` changes. */
export function useTranscript(session: string, version: string): UseQueryResult<Line[]> {
  const { client } = useAccount();
  return useQuery({
    queryKey: ['transcript', session, version],
    queryFn: () => fetchTranscript(client, session),
    placeholderData: (earlier, query) => (query?.queryKey[1] === session ? earlier : undefined),
    staleTime: 'static',
    gcTime: 0,
  });
}
