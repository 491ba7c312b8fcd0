import { isObject } from 'class-validator';
import { sameName } from '../names.js';

/** The fields of an answer that is a JSON object, or whose last code block is one. */
export function fieldsOfAnswer(answer: string): Record<string, unknown> {
  const lastBlock = answer.split(/^[ \t]*```.*$/m).at(-2);
  return parseObject(answer) ?? parseObject(lastBlock ?? '') ?? {};
}

/** The value in the last line of the form `label: value`. Markdown, quotes and a full stop around either do not count. */
export function labelledLine(answer: string, label: string): string | undefined {
  for (const line of answer.split('\n').reverse()) {
    const colon = line.search(/[:：]/);
    if (colon > 0 && sameName(undecorated(line.slice(0, colon).replace(/^\s*[-+>] /, '')), label)) {
      return undecorated(line.slice(colon + 1));
    }
  }
  return undefined;
}

function undecorated(text: string): string {
  return /[^\s*_`"'#.!。](?:.*[^\s*_`"'#.!。])?/s.exec(text)?.[0] ?? '';
}

function parseObject(text: string): Record<string, unknown> | undefined {
  if (!text.trimStart().startsWith('{')) return undefined;
  try {
    const parsed: unknown = JSON.parse(text);
    return isObject<Record<string, unknown>>(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
}
