import type { Window } from './cut.js';

/** A refusal of a smaller request than this says nothing useful about the window. */
const SMALLEST_WINDOW = 2048;
/** A window that is far too large must come down within the few tries that a call has. */
const STRIDE = 0.6;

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

export interface Overflow {
  /** Our estimate of the refused request. */
  tokens: number;
  namedLimit?: number;
  /** A longer form of the same request has been refused before. */
  isRepeat?: boolean;
}

/** In our own estimate of tokens, the window is below the refused request, whatever limit the provider names. */
export function shrinkWindow(window: Window, { tokens, namedLimit = Infinity, isRepeat }: Overflow): number {
  const guess = Math.min(namedLimit, Math.floor(isRepeat ? tokens * STRIDE : tokens));
  return Math.min(window.tokens, Math.max(SMALLEST_WINDOW, guess));
}
