import type { ConnectionOptions } from 'bullmq';
import type { JobRef, QueueName } from '#core/jobs';
import { connect, type Connection } from '#store/connection';

/** For BullMQ's scripts. A full Redis would refuse them, and then no open run could end and free its memory. */
const SCRIPT_FLAGS = '#!lua flags=allow-oom,allow-cross-slot-keys\n';

/** What a handler gets. */
export interface JobPayload {
  session: string;
}

/** Unlike the store's, this connection holds commands back while Redis is away: a late or double job is harmless. */
export function connectQueues(url: string): Connection {
  const connection = connect(url, { maxRetriesPerRequest: null });
  const define = connection.defineCommand.bind(connection);
  connection.defineCommand = (name, script) => define(name, { ...script, lua: SCRIPT_FLAGS + script.lua });
  return connection;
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

/** When a job became owed, in microseconds on Redis's clock. Infinity without a job. */
export function wakeOf(jobId = ''): number {
  return Number(jobId.split('-').at(-1)) || Infinity;
}

/** A process has several BullMQ workers on a queue, and exactly one of them is lane 0. */
export const laneName = (lane: number): string => `lane-${lane}`;
