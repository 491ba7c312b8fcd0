import type { BatonClient, Session, SpaceQuery } from '#client/index';
import { LARGEST_PAGE } from '../lib/queries.js';

/** The sessions of this user's instance of a team. A member has none before its first mail. */
export async function listMembers(client: BatonClient, team: string, instance: SpaceQuery): Promise<Session[]> {
  const sessions = await client.sessions.list({ kind: 'member', team, ...instance, ...LARGEST_PAGE }).all();
  // Without a space, the gateway lists those of every space.
  return sessions.filter(({ space }) => (space || undefined) === instance.space);
}
