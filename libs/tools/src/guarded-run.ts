import { inspect } from 'node:util';
import type { OutsideTool, ToolContext } from '#core/outside-tool';

export type UnguardedRun = (args: unknown, context: ToolContext) => Promise<string>;

/** A result is stored whole, and is read again at every turn until it has been summarised. */
const LONGEST_RESULT = 8_000_000;

/** Makes a tool end in time and never throw, even if it ignores its signal. */
export function guardedRun(run: UnguardedRun, toolSeconds: number): OutsideTool['run'] {
  return (args, context) =>
    new Promise((resolve) => {
      const controller = new AbortController();
      const end = (result: string): void => {
        clearTimeout(timer);
        context.signal.removeEventListener('abort', onAbort);
        resolve(withinLimit(result));
      };
      const stop = (code: string, message: string, reason: unknown): void => {
        end(refusal(code, message));
        controller.abort(reason);
      };
      const onAbort = (): void => stop('interrupted', 'The call was stopped before it ended.', context.signal.reason);
      const timer = setTimeout(() => {
        const message = `The tool did not end within ${toolSeconds} s. It may have taken effect all the same.`;
        stop('tool_timeout', message, new DOMException(message, 'TimeoutError'));
      }, toolSeconds * 1000);

      if (context.signal.aborted) return onAbort();
      context.signal.addEventListener('abort', onAbort);
      run(args, { ...context, signal: controller.signal }).then(end, (error: unknown) =>
        end(refusal('tool_error', describe(error))),
      );
    });
}

function withinLimit(result: string): string {
  if (result.length <= LONGEST_RESULT) return result;
  const note = `[The result had ${result.length} characters. Only the first ${LONGEST_RESULT} were kept.]`;
  return `${note}\n${result.slice(0, LONGEST_RESULT)}`;
}

function refusal(code: string, message: string): string {
  return JSON.stringify({ status: 'failed', error: { code, message } });
}

/** Tools throw all sorts of things, and `String` makes nothing of an object, or throws in its turn. */
function describe(thrown: unknown): string {
  const message = typeof thrown === 'string' ? thrown : (thrown as { message?: unknown } | null)?.message;
  return typeof message === 'string' ? message : inspect(thrown);
}
