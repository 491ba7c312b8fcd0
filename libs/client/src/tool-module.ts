// What authors of tool modules get from `baton-agents/tools`.
import type { ToolContext } from '#core/outside-tool';

export type { ToolContext };

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- each tool of a module has arguments of its own shape
export interface Tool<Args = any> {
  name: string;
  /** Tells the model what the tool does and when to call it. */
  description: string;
  /** A JSON Schema. `run` only gets arguments that match it. */
  parameters: Record<string, unknown>;
  /** It changes nothing. It runs again after a crash, and the fork that answers an ask may call it. */
  readOnly?: boolean;
  /** It is safe to run again with the same `idempotencyKey`, as happens after a crash. */
  repeatable?: boolean;
  /** A string reaches the model as it is, anything else as JSON, and a throw as `tool_error`. */
  run(args: Args, context: ToolContext): unknown;
}

/** A tool module's default export. */
export type ToolModule = Tool[];
