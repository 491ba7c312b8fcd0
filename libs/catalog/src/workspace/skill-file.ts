import { createRequire } from 'node:module';
import type { SkillDocument } from '#core/documents';
import { messageOf } from '#core/errors';
import type { Place } from '../validation/place.js';

const FRONT_MATTER = /^\s*---[ \t]*\n([^]*?)(?<=\n)---[ \t]*(?:\n|$)/;
/** A line such as `description: Use when: …`, which people write and YAML refuses. */
const UNQUOTED_LINE = /^(name|description):[ \t\u00a0]+([^\s"'|>].*)$(?!\n[ \t])/gm;

/** Loaded at its first use: that takes a sixth of `baton check`'s time, and many workspaces have no skill. */
const loadYaml = (): typeof import('yaml') => createRequire(import.meta.url)('yaml');

/** Splits a SKILL.md. Undefined means that an error was reported. */
export function parseSkill(text: string, place: Place): { fields: unknown; body: string } | undefined {
  const lines = text.replace(/\r\n?/g, '\n');
  const [whole, yaml = ''] = FRONT_MATTER.exec(lines) ?? [];
  if (whole === undefined) {
    return void place.error('must start with front matter that has a description, between two lines of "---".');
  }
  const quoted = yaml.replace(
    UNQUOTED_LINE,
    (_, key: string, value: string) => `${key}: ${JSON.stringify(value.trim())}`,
  );
  try {
    // The leading line makes YAML's line numbers those of the file.
    const document = loadYaml().parseDocument(`\n${quoted}`, { schema: 'failsafe', logLevel: 'error' });
    if (document.errors[0]) throw document.errors[0];
    return { fields: document.toJS() || {}, body: lines.slice(whole.length) };
  } catch (error) {
    return void place.error(`has front matter that is not valid YAML: ${messageOf(error).split(':\n')[0]}.`);
  }
}

export function formatSkill({ body = '', ...fields }: SkillDocument): string {
  const style = {
    lineWidth: 0,
    defaultStringType: 'QUOTE_DOUBLE',
    defaultKeyType: 'PLAIN',
    doubleQuotedAsJSON: true,
  } as const;
  return `---\n${loadYaml().stringify(fields, style)}---\n\n${body}`;
}
