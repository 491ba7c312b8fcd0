// The scripted agents talk in lists of `- customer: facts`, and read each other's numbers out of them.
import type { ScriptedReply, ScriptedRequest } from '#models/stand-in';

/** What a part of the script does with a request. Undefined if the request is no part of the story. */
export type Part = (request: ScriptedRequest) => ScriptedReply | undefined;

export function bulletsIn(text: string): string[] {
  return text.split('\n').flatMap((line) => (line.startsWith('- ') ? line.slice(2) : []));
}

export function asBullets(items: string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

export function customerIn(item: string): string {
  return item.slice(0, item.indexOf(':'));
}

export function shipmentIn(text: string): string | undefined {
  return /\bSH-\d+/i.exec(text)?.[0].toUpperCase();
}

export function daysLateIn(text: string): number {
  return numberIn(text, /(\d+) days? late/);
}

export function eurosIn(text: string): number {
  return numberIn(text, /€([\d,]+)/);
}

export function euros(amount: number): string {
  return `€${Math.round(amount).toLocaleString('en-US')}`;
}

/** The pattern's first group, or 0. */
export function numberIn(text: string, pattern: RegExp): number {
  return Number(pattern.exec(text)?.[1]?.replaceAll(',', '') ?? 0);
}
