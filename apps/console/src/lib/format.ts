import type { Usage } from '#core/api/common';

const whole = new Intl.NumberFormat('en');
const relative = new Intl.RelativeTimeFormat('en', { style: 'short' });
const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

export function formatCount(count: number): string {
  return whole.format(count);
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function tokensOf({ inputTokens, outputTokens }: Usage): number {
  return inputTokens + outputTokens;
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.max(0, Math.floor(ms))} ms`;
  if (ms < 60_000) return `${Math.floor(ms / 100) / 10} s`;
  const minutes = Math.floor(ms / 60_000);
  const rest = (count: number, unit: string): string => (count % 60 > 0 ? ` ${count % 60} ${unit}` : '');
  if (minutes < 60) return `${minutes} min${rest(Math.floor(ms / 1000), 's')}`;
  return `${Math.floor(minutes / 60)} h${rest(minutes, 'min')}`;
}

/** The time since `start`, up to `end` if there is one. */
export function elapsed(start: string, end: string | null, now: number): number {
  return (end === null ? now : Date.parse(end)) - Date.parse(start);
}

export function formatRelative(time: string, now: number): string {
  const ahead = Date.parse(time) - now;
  const unit = UNITS.find(([, ms]) => Math.abs(ahead) >= ms);
  return unit ? relative.format(Math.round(ahead / unit[1]), unit[0]) : 'just now';
}

export function formatJson(value: unknown): string {
  return JSON.stringify(value, null, 2);
}

/** The object that a text holds, if it is a JSON object. Tool arguments and results need not be. */
export function jsonObjectIn(text: string): Record<string, unknown> | undefined {
  try {
    return text.trimStart().startsWith('{') ? (JSON.parse(text) as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}
