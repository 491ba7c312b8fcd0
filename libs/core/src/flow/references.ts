import type { FlowDocument } from '../documents.js';

/** `$n.output`, `$n.verdict` or `$n.slots.f`; with `all`, those of every instance. */
export type NodeValue = { kind: 'node'; text: string; node: string; all: boolean } & (
  { field: 'output' | 'verdict' } | { field: 'slots'; slot: string }
);

/** A piece of a node's input. `text` is the piece as it was written. */
export type Part =
  | NodeValue
  | { kind: 'text' | 'task' | 'item' | 'index' | 'len'; text: string }
  | { kind: 'param'; text: string; name: string }
  /** Text that starts like a node's value, such as `$plan.ouput`. */
  | { kind: 'misspelt'; text: string };

// Many scripts put no space after a word, so only a Latin letter, a digit or `_` makes a known name a longer one.
const LATIN = String.raw`[\p{Script=Latin}\p{M}\d_]`;
const LETTER = String.raw`[\p{L}\p{M}\p{N}_]`;
const WORD = `${LETTER}+(?:-${LETTER}+)*`;
const NEW_NAME = `${LATIN}+(?:-${LATIN}+)*|${WORD}`;
const ENDS = `(?!${LATIN})`;

function anyOf(names: string[]): string {
  const longestFirst = [...new Set(names)].filter(Boolean).sort((a, b) => b.length - a.length);
  return longestFirst.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|') || '(?!)';
}

function referencePattern({ nodes, params = {} }: FlowDocument): RegExp {
  const ids = anyOf(Object.keys(nodes));
  const slots = anyOf(Object.values(nodes).flatMap((node) => Object.keys(node.outputs ?? {})));
  const field = `(?<field>output|verdict)${ENDS}|slots\\.(?<slot>(?:${slots})(?!-?${LATIN})|${NEW_NAME})`;
  const forms = [
    `\\$(?<node>${ids}|(?!params\\.|\\d)${WORD})\\.(?<all>all\\.)?(?:${field})`,
    `\\$params\\.(?<param>(?:${anyOf(Object.keys(params))})${ENDS}|${NEW_NAME})`,
    `\\$(?<word>task)${ENDS}`,
    `\\{\\{ *(?<counter>item|index|len) *\\}\\}`,
    `\\$(?:${ids})\\.[a-z]+`,
  ];
  return new RegExp(forms.join('|'), 'gu');
}

function partOf({ 0: text, groups = {} }: RegExpExecArray): Part {
  const { node, all, field, slot, param, word, counter } = groups as Record<string, string | undefined>;
  if (node !== undefined) {
    const value = { kind: 'node', text, node, all: all !== undefined } as const;
    return slot === undefined ? { ...value, field: field as 'output' | 'verdict' } : { ...value, field: 'slots', slot };
  }
  if (param !== undefined) return { kind: 'param', text, name: param };
  return { kind: (word ?? counter ?? 'misspelt') as 'task' | 'item' | 'index' | 'len' | 'misspelt', text };
}

/** Splits this flow's inputs into text and references. It knows the flow's names, so these may hold any character. */
export function inputParser(document: FlowDocument): (input: string) => Part[] {
  const pattern = referencePattern(document);
  return (input) => {
    const parts: Part[] = [];
    let position = 0;
    const addTextUpTo = (end: number): void => {
      if (end > position) parts.push({ kind: 'text', text: input.slice(position, end) });
    };
    // matchAll would copy the pattern, which grows with the flow, for each input.
    for (let match = pattern.exec(input); match; match = pattern.exec(input)) {
      addTextUpTo(match.index);
      parts.push(partOf(match));
      position = pattern.lastIndex;
    }
    addTextUpTo(input.length);
    return parts;
  };
}

/** Reads a text that is one verdict or slot and nothing else, as in a switch. */
export function parseValue(text: string): NodeValue | undefined {
  const [, node, slot] = /^\$(.+?)\.(?:verdict|slots\.(.+))$/s.exec(text.trim()) ?? [];
  if (node === undefined) return undefined;
  const value = { kind: 'node', text, node, all: false } as const;
  return slot === undefined ? { ...value, field: 'verdict' } : { ...value, field: 'slots', slot };
}
