import { LIMITS } from '#core/limits';

const LONGEST_FOLDER_BYTES = 255;

/** Why this cannot name a definition, which has to work as a folder, in a route and as a mail address. */
export function nameProblem(name: string): string | undefined {
  if (name.trim() !== name || name === '') return 'a name may not be empty, or start or end with a space.';
  if (/^[@.]/.test(name)) return `a name may not start with "${name.charAt(0)}".`;
  if (/[/\\]/.test(name)) return 'a name may not hold a slash or a backslash.';
  if (/[\p{Cc}\p{Cs}]/u.test(name)) return 'a name may not hold control characters or broken Unicode.';
  if (name === '*') return '"*" stands for all, so it cannot be a name.';
  if ([...name].length > LIMITS.nameLength || Buffer.byteLength(name) > LONGEST_FOLDER_BYTES) {
    return `a name may have at most ${LIMITS.nameLength} characters and ${LONGEST_FOLDER_BYTES} bytes.`;
  }
  return undefined;
}
