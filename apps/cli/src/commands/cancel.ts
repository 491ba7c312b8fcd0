import { connect } from '../connect.js';
import { print } from '../terminal/say.js';
import { harmlessJson } from '../terminal/text.js';

export async function cancel(id: string, { session, json }: { session?: boolean; json?: boolean }): Promise<void> {
  const client = await connect();
  if (session) {
    await client.sessions.cancel(id);
    return print(json ? harmlessJson(await client.sessions.get(id)) : `The runs of session ${id} are cancelled.`);
  }
  const run = await client.runs.cancel(id);
  if (json) return print(harmlessJson(run));
  print(run.status === 'cancelled' ? `Run ${id} is cancelled.` : `Run ${id} had already ${run.status}.`);
}
