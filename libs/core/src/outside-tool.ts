/** What a tool learns about the call. */
export interface ToolContext {
  tenant: string;
  user: string;
  agent: string;
  /** The name of the run's space, if it has one. */
  space?: string;
  runId: string;
  sessionId: string;
  /** The same when a call runs again after a crash, and different for every other call. */
  idempotencyKey: string;
  /** Aborts on a cancel or timeout, and when another worker has taken the turn over. */
  signal: AbortSignal;
}

/** A tool from a module or an MCP server. */
export interface OutsideTool {
  name: string;
  /** An MCP tool's name before it was made acceptable to providers. `approve` may use either. */
  alias?: string;
  description: string;
  parameters: Record<string, unknown>;
  readOnly: boolean;
  repeatable: boolean;
  /** One turn's calls in the same lane run in call order, unless they are read-only. */
  lane?: string;
  /** Says what is wrong with the arguments, if anything. */
  check(args: unknown): string | undefined;
  /** Gives the text that the model reads. Never throws: a failure or timeout is the JSON of a refusal. */
  run(args: unknown, context: ToolContext): Promise<string>;
}
