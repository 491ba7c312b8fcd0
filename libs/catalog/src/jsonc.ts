import jsonc, { type Node, type ParseError } from 'jsonc-parser';
import { readText } from './text-file.js';
import type { Place } from './validation/place.js';

/** Reads a file of JSON with comments and trailing commas. Undefined means that an error was reported. */
export function readJsonc(path: string, place: Place): unknown {
  const text = readText(path, place);
  return text === undefined ? undefined : parseJsonc(text, place);
}

export function parseJsonc(text: string, place: Place): unknown {
  const errors: ParseError[] = [];
  try {
    const tree = jsonc.parseTree(text, errors, { allowTrailingComma: true });
    // Later syntax errors mostly follow from the first.
    if (errors[0]) return void place.error(describe(errors[0], text));
    return valueOf(tree!, place);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return void place.error('is nested too deeply.');
  }
}

function describe({ error, offset }: ParseError, text: string): string {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  const cause = jsonc.printParseErrorCode(error).replace(/\B[A-Z]/g, ' $&');
  const symbol = cause === 'Invalid Symbol' ? ` "${String.fromCodePoint(text.codePointAt(offset)!)}"` : '';
  return `is not valid JSON: ${cause.toLowerCase()}${symbol} at line ${lines.length}, column ${lines.at(-1)!.length + 1}.`;
}

function valueOf({ type, value, children = [] }: Node, place: Place): unknown {
  if (type === 'array') return children.map((child, index) => valueOf(child, place.at(index)));
  if (type !== 'object') return value;
  const entries = new Map<string, unknown>();
  for (const property of children) {
    const [{ value: key }, child] = property.children as [Node, Node];
    if (entries.has(key)) place.at(key).error('is given twice.');
    entries.set(key, valueOf(child, place.at(key)));
  }
  return Object.fromEntries(entries);
}
