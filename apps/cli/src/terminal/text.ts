import { styleText } from 'node:util';

/* eslint-disable no-control-regex -- these patterns exist to find control characters */
const ESCAPE_SEQUENCES = /\x1b\[[0-?]{0,64}[ -/]{0,4}[@-~]|\x1b\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)/g;
/** All but tab and newline, and the marks that make a terminal show text in another order than it has. */
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
/* eslint-enable no-control-regex */

/** Text from a model or another user, with nothing left in it that a terminal would obey. */
export function harmless(text: string): string {
  return text.replace(ESCAPE_SEQUENCES, '').replace(CONTROLS, '');
}

/** JSON that parses to the very same value, and is harmless too. */
export function harmlessJson(value: unknown): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value ?? null, null, 2).replace(CONTROLS, escape);
}

/** Harmless, on one line, and cut to `most` characters. */
export function oneLine(text: string, most = 160): string {
  const read = text.slice(0, most * 4);
  const characters = [...harmless(read.toWellFormed()).replace(/\s+/g, ' ').trim()];
  const isWhole = characters.length <= most && read.length === text.length;
  return isWhole ? characters.join('') : `${characters.slice(0, most - 1).join('')}…`;
}

export function isTerminal(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && process.env.TERM !== 'dumb';
}

/** Colours text that is bound for stderr, if that shows colours. */
export function paint(style: Parameters<typeof styleText>[0], text: string): string {
  return text && process.stderr.isTTY && process.stderr.hasColors()
    ? styleText(style, text, { validateStream: false })
    : text;
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString('en-US')} ${noun}${number === 1 ? '' : 's'}`;
}

export function duration(ms: number): string {
  const seconds = Math.max(0, ms) / 1000;
  if (seconds < 60) return `${seconds.toFixed(1)}s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes}m${String(Math.floor(seconds % 60)).padStart(2, '0')}s`;
  const hours = Math.floor(minutes / 60);
  return hours < 48 ? `${hours}h${String(minutes % 60).padStart(2, '0')}m` : `${Math.floor(hours / 24)}d`;
}
