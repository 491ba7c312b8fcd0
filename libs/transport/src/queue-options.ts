import type { ConnectionOptions } from 'bullmq';
import type { JobRef, QueueName } from '#core/jobs';
import { connect, type Connection } from '#store/connection';

/** What a handler gets. */
export interface JobPayload {
  session: string;
}

/** Unlike the store's, this connection holds commands back while Redis is away: a late or double job is harmless. */
export function connectQueues(url: string): Connection {
  return connect(url, { maxRetriesPerRequest: null });
}

/** Each queue has a hash tag of its own, so that a cluster spreads them. */
export function queueOptions(
  name: QueueName,
  connection: Connection,
): { prefix: string; connection: ConnectionOptions; skipVersionCheck: true } {
  return { prefix: `bull:{${name}}`, connection, skipVersionCheck: true };
}

export function jobIdOf({ session, wake }: JobRef): string {
  return `${session}-${wake}`;
}
