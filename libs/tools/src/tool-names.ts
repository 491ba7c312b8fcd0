import { createHash } from 'node:crypto';

const LONGEST_NAME = 64;
const HASH_LENGTH = 8;

/** What every provider accepts. */
export const TOOL_NAME = /^[A-Za-z_][\w-]{0,63}$/;

export const MCP_PREFIX = 'mcp__';

/**
 * `mcp__<server>__<tool>`. A name that providers would refuse, or that another server's tool could have too,
 * ends in a hash of the real one, so that it is unique and does not depend on which other tools there are.
 */
export function mcpToolName(server: string, tool: string, otherServers: readonly string[]): string {
  const name = `${MCP_PREFIX}${server}__${tool}`;
  const ambiguous = otherServers.some(
    (other) => other.length > server.length && name.startsWith(`${MCP_PREFIX}${other}__`),
  );
  return TOOL_NAME.test(name) && !ambiguous ? name : hashedToolName(name, [server, tool]);
}

/** As much of the name as providers accept, then a hash of what it stands for. */
export function hashedToolName(name: string, identity: unknown): string {
  const hash = createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, HASH_LENGTH);
  return `${name.replace(/[^\w-]/g, '_').slice(0, LONGEST_NAME - HASH_LENGTH - 1)}_${hash}`;
}

/** By code unit, which is the same on every machine. */
export function byName(a: { name: string }, b: { name: string }): number {
  return a.name < b.name ? -1 : Number(a.name > b.name);
}
