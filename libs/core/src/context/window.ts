import type { Window } from './cut.js';

/** A refusal of a smaller request than this says nothing useful about the window. */
const SMALLEST_WINDOW = 2048;

/** What a provider's refusal taught a session. It holds while the model and its configured window stay the same. */
export interface LearnedWindow {
  model: string;
  configured: number;
  tokens: number;
}

export function windowFor(model: string, configured: number, learned?: LearnedWindow): Window {
  const confirmed = learned?.model === model && learned.configured === configured;
  return { tokens: confirmed ? learned.tokens : configured, confirmed };
}

/** In our own estimate of tokens, the window is below the refused request, whatever limit the provider names. */
export function shrinkWindow({ tokens }: Window, refusedTokens: number, namedLimit = Infinity): number {
  return Math.min(tokens, Math.max(SMALLEST_WINDOW, Math.min(namedLimit, refusedTokens)));
}
