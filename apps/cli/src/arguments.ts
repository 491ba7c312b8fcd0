// Parsers for the values of options.
import { InvalidArgumentError } from 'commander';

const SECONDS_IN = { s: 1, m: 60, h: 3600, d: 86_400 };

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError('It must be a whole number, 1 or more.');
  return Number(text);
}

export function seconds(text: string): number {
  const [, amount, unit] = /^(\d{1,10})([smhd])?$/.exec(text) ?? [];
  if (!amount) throw new InvalidArgumentError('Write a time like 90, 90s, 15m, 12h or 30d.');
  return Number(amount) * SECONDS_IN[(unit ?? 's') as keyof typeof SECONDS_IN];
}

/** For an option that may be repeated, or hold a list with commas. */
export function names(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map((name) => name.trim())].filter(Boolean);
}

/** For a repeated `name=value`. */
export function pairs(text: string, earlier: [string, string][] = []): [string, string][] {
  const at = text.indexOf('=');
  if (at < 1) throw new InvalidArgumentError('Write it as name=value.');
  return [...earlier, [text.slice(0, at), text.slice(at + 1)]];
}
