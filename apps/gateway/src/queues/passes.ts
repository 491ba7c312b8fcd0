import { createHmac, timingSafeEqual } from 'node:crypto';

export const PASS_SECONDS = { link: 60, cookie: 8 * 3600 };
export type PassKind = keyof typeof PASS_SECONDS;

function sign(secret: string, kind: PassKind, expiresAt: number): string {
  return `${expiresAt}.${createHmac('sha256', secret).update(`queues ${kind} ${expiresAt}`).digest('base64url')}`;
}

/** Nothing is stored: every gateway with the same secret accepts the pass, and a new secret ends it. */
export function issuePass(secret: string, kind: PassKind, now: number): string {
  return sign(secret, kind, now + PASS_SECONDS[kind] * 1000);
}

export function isValidPass(secret: string, kind: PassKind, pass: string, now: number): boolean {
  const expiresAt = parseInt(pass);
  const [given, expected] = [Buffer.from(pass), Buffer.from(sign(secret, kind, expiresAt))];
  return expiresAt > now && given.length === expected.length && timingSafeEqual(given, expected);
}
