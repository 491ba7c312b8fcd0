/** An error that is meant for its reader. Callers branch on `code`; `status` is the gateway's HTTP status for it. */
export class BatonError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly status = 400,
    /** Further members of the problem document. */
    readonly extra: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
