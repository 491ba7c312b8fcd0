import { Catalog, definitionKey } from '#core/catalog';
import type { Definition, DefinitionKind } from '#core/documents';
import { nameProblem } from '../definition-name.js';
import { type AgentDraft, byName, collision, withoutUse } from '../fields/agent.js';
import { markdown } from '../fields/common.js';
import { errorsIn, type Finding } from '../findings.js';
import { readJsonc } from '../jsonc.js';
import { KINDS, LAYOUTS } from '../kinds.js';
import { looksLike } from '../nearest.js';
import { checkReferences, type Offered } from '../references.js';
import { type Entry, entryOf, normalUse } from '../state.js';
import { readText } from '../text-file.js';
import { read } from '../validation/field.js';
import { Place } from '../validation/place.js';
import { readShape } from '../validation/shapes.js';
import { Folder } from './folder.js';
import { parseSkill } from './skill-file.js';

/** Where a definition was found. The paths are from the workspace's root. */
export interface Source {
  folder: string;
  file: string;
  textFile?: string;
  agents: Map<string, Source>;
}

export interface LocalDefinition {
  entry: Entry;
  use: string[];
  source: Source;
}

export interface Workspace {
  /** By `definitionKey`. A broken one is here too, with blanks, so that others can still refer to it. */
  definitions: Map<string, LocalDefinition>;
  findings: Finding[];
  /** Whether it has any of the folders that hold definitions. */
  hasLayout: boolean;
}

interface Loaded {
  name: string;
  fields: Record<string, unknown>;
  source: Source;
}

/** Reads and checks every definition in a folder. Throws nothing: whatever is wrong is among the findings. */
export function loadWorkspace(directory: string, offered?: Offered): Workspace {
  const workspace = readWorkspace(directory);
  const all = [...workspace.definitions.values()];
  const catalog = new Catalog(all.map(({ entry }) => entry));
  const broken = new Map<string | undefined, string[]>();
  for (const { file, path } of errorsIn(workspace.findings)) {
    if (!broken.has(file)) broken.set(file, []);
    broken.get(file)!.push(path);
  }
  for (const { entry, source } of all) {
    for (const { agent, dispensable, ...finding } of checkReferences(entry, catalog, offered)) {
      const { file } = agent === undefined ? source : source.agents.get(agent)!;
      // What follows from a field that is already reported would only mislead.
      if (broken.get(file)?.some((path) => overlap(path, finding.path))) continue;
      workspace.findings.push({ ...finding, file });
    }
  }
  return workspace;
}

function overlap(faulty: string, path: string): boolean {
  return faulty === '' || path === faulty || path.startsWith(`${faulty}.`) || path.startsWith(`${faulty}[`);
}

/** Like `loadWorkspace`, but does not follow references. */
export function readWorkspace(directory: string): Workspace {
  const findings: Finding[] = [];
  const root = new Folder(directory, findings);
  const definitions = new Map<string, LocalDefinition>();
  for (const kind of KINDS) {
    for (const { name, fields, source } of loadAll(kind, root)) {
      const { use, ...document } = fields;
      const entry = entryOf({ kind, name, document } as unknown as Definition);
      definitions.set(definitionKey(entry), { entry, use: normalUse(use as string[] | undefined), source });
    }
  }
  return { definitions, findings, hasLayout: KINDS.some((kind) => root.find(`${kind}s`)) };
}

function* loadAll(kind: DefinitionKind, parent: Folder): Iterable<Loaded> {
  const listed = parent.find(`${kind}s`);
  if (!listed) return;
  const folder = parent.open(listed);
  const seen = new Map<string, string>();
  for (const name of folder.entries) {
    if (folder.isFile(name)) {
      const advice = `is ignored: each ${kind} has a folder of its own, with ${LAYOUTS[kind].file} in it.`;
      if (/^(?!readme).*\.(json|md)$/i.test(name)) folder.inspect(name, (place) => place.warn(advice));
      continue;
    }
    const loaded = loadOne(kind, name, folder);
    if (!loaded) continue;
    const problem = nameProblem(name) ?? collision(name, seen);
    if (problem) folder.inspect(name, (place) => place.error(problem));
    yield loaded;
  }
}

function loadOne(kind: DefinitionKind, name: string, parent: Folder): Loaded | undefined {
  const { file: expected, text, hasAgents } = LAYOUTS[kind];
  const folder = parent.open(name);
  const file = folder.find(expected);
  const textFile = text && folder.find(text.file);
  const agents = hasAgents ? [...loadAll('agent', folder)] : [];
  warnOfSlips(folder, [file ? undefined : expected, textFile ? undefined : text?.file]);
  if (!file && !textFile && agents.length === 0) {
    return void parent.inspect(name, (place) => place.warn(`is ignored: it has no ${expected}.`));
  }

  const fields = folder.inspect(file ?? expected, (place, path) =>
    readMainFile(kind, file ? path : void place.error('is missing.'), place),
  );
  if (textFile) {
    fields[text.field] = folder.inspect(textFile, (place, path) => readMarkdown(readText(path, place), place));
  }
  fields.agents = byName(
    agents.map(({ name, fields, source }) => [
      name,
      folder.inspect(source.file.slice(folder.path.length + 1), (place) =>
        withoutUse(fields as never as AgentDraft, place),
      ),
    ]),
  );
  const source: Source = {
    folder: folder.path,
    file: folder.pathOf(file ?? expected),
    textFile: textFile && folder.pathOf(textFile),
    agents: new Map(agents.map(({ name, source }) => [name, source])),
  };
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return { name: name.normalize(), fields: Object.fromEntries(given), source };
}

function readMainFile(kind: DefinitionKind, path: string | undefined, place: Place): Record<string, unknown> {
  const fieldsIn = (value: unknown): Record<string, unknown> => ({
    ...read(LAYOUTS[kind].fileFields, value, value === undefined ? new Place() : place),
  });
  if (path === undefined) return fieldsIn(undefined);
  if (kind !== 'skill') return fieldsIn(readJsonc(path, place));
  const text = readText(path, place);
  const skill = text === undefined ? undefined : parseSkill(text, place);
  return { ...fieldsIn(skill?.fields), body: readMarkdown(skill?.body, place) };
}

function readMarkdown(text: string | undefined, place: Place): unknown {
  return readShape(markdown, text ?? '', place);
}

/** A prompt in `sytem.md` or `system.md.txt` would otherwise be left out in silence. */
function warnOfSlips(folder: Folder, missing: (string | undefined)[]): void {
  for (const entry of folder.entries) {
    const meant = missing.find((name) => name && (looksLike(entry, name) || entry.startsWith(`${name}.`)));
    if (meant) folder.inspect(entry, (place) => place.warn(`is ignored. Did you mean ${meant}?`));
  }
}
