import type { Run, RunQuery } from '#client/index';
import { connect } from '../connect.js';
import { print, say } from '../terminal/say.js';
import { table } from '../terminal/table.js';
import { duration, harmlessJson } from '../terminal/text.js';

export async function runs({ json, limit, ...query }: RunQuery & { limit: number; json?: boolean }): Promise<void> {
  const client = await connect();
  const found = await client.runs.list({ ...query, limit: Math.min(limit, 200) }).all(limit);
  if (json) return print(harmlessJson(found));
  if (found.length === 0) return say('No runs.');
  print(table([['ID', 'STATUS', 'TARGET', 'USER', 'TOKENS', 'STARTED', 'TOOK'], ...found.map(rowOf)]));
}

function rowOf({ id, status, target, user, usage, createdAt, endedAt }: Run): string[] {
  const started = Date.parse(createdAt);
  const took = endedAt ? duration(Date.parse(endedAt) - started) : '';
  const tokens = String(usage.inputTokens + usage.outputTokens);
  return [id, status, target, user, tokens, `${duration(Date.now() - started)} ago`, took];
}
