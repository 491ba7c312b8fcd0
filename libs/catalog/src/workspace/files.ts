import { isDeepStrictEqual } from 'node:util';
import { isObject } from 'class-validator';
import jsonc, { type JSONPath } from 'jsonc-parser';
import type { AgentDocument, Definition } from '#core/documents';
import { parseJsonc } from '../jsonc.js';
import { LAYOUTS } from '../kinds.js';
import { EVERYONE, sameUse } from '../state.js';
import { Place } from '../validation/place.js';
import type { Source } from './load.js';
import { formatSkill } from './skill-file.js';

/** A file's text, or the fields of a JSON file. */
export type Content = string | Record<string, unknown>;

/** The files that hold a definition, by their path in the workspace. With `source`, they stay where they are. */
export function filesOf(
  definition: Definition,
  use: readonly string[] = EVERYONE,
  source?: Source,
  parent = '',
): Map<string, Content> {
  const { file, text } = LAYOUTS[definition.kind];
  const folder = source?.folder ?? `${parent}${definition.kind}s/${definition.name}`;
  const mainFile = source?.file ?? `${folder}/${file}`;
  if (definition.kind === 'skill') return new Map([[mainFile, formatSkill(definition.document)]]);

  const { agents = {}, ...fields } = definition.document as { agents?: Record<string, AgentDocument> };
  const json: Record<string, unknown> = sameUse(use, EVERYONE) ? fields : { ...fields, use };
  const files = new Map<string, Content>([[mainFile, json]]);
  // A blank file holds no field, but it still belongs to the definition, and goes with it.
  if (text && (json[text.field] !== undefined || source?.textFile)) {
    files.set(source?.textFile ?? `${folder}/${text.file}`, (json[text.field] ?? '') as string);
    delete json[text.field];
  }
  for (const [name, document] of Object.entries(agents)) {
    const own = filesOf({ kind: 'agent', name, document }, EVERYONE, source?.agents.get(name), `${folder}/`);
    for (const [path, content] of own) files.set(path, content);
  }
  return files;
}

export function textOf(content: Content): string {
  return typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`;
}

/** Changes only the fields that differ, so that a file keeps its comments, its order and the fields we do not know. */
export function editJsonc(text: string, before: Content, after: Content): string {
  const edited = edit(text, before, after, []);
  // jsonc-parser leaves a lone comma when it removes an object's only field before a trailing one.
  return parseJsonc(edited, new Place()) === undefined ? textOf(after) : edited;
}

function edit(text: string, before: unknown, after: unknown, path: JSONPath): string {
  if (isDeepStrictEqual(before, after)) return text;
  // Reading can rearrange `model`, so its parts may not be where `before` has them.
  if (!isObject(before) || !isObject(after) || path[0] === 'model') {
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
    return jsonc.applyEdits(text, jsonc.modify(text, path, after, { formattingOptions }));
  }
  const [old, wanted] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...wanted.keys(), ...old.keys()])].reduce(
    (edited, key) => edit(edited, old.get(key), wanted.get(key), [...path, key]),
    text,
  );
}
