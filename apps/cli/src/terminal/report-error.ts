import { BatonError, messageOf } from '#core/errors';
import { say } from './say.js';
import { harmless, paint } from './text.js';

/** What to do about it, where the gateway cannot know that its caller is this command. */
function adviceFor({ code, status }: BatonError): string | undefined {
  if (code === 'unreachable') return 'Start it with `baton dev`, or check BATON_URL.';
  if (code === 'http_error') return 'Check that BATON_URL is the address of a Baton gateway.';
  if (status === 401 || code === 'invalid_key') return 'Check BATON_KEY.';
  return undefined;
}

export function reportError(error: unknown): void {
  const known = error instanceof BatonError;
  say(`${paint('red', known ? `error (${harmless(error.code)}):` : 'error:')} ${harmless(messageOf(error))}`);
  const advice = known && adviceFor(error);
  if (advice) say(advice);
  if (process.env.BATON_LOG_LEVEL === 'debug' && error instanceof Error) say(harmless(error.stack ?? ''));
}
