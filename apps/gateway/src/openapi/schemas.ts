import { propertiesOf } from '#catalog/json-schema';
import { fieldsOf } from '#catalog/validation/field';
import type { FieldsClass, JsonSchema, RefTo } from '#catalog/validation/shapes';
import type { NamedTypes } from './named-types.js';

/** What scripts/build-docs.mjs reads from the source. */
export interface SourceTypes {
  version: string;
  routes: Record<string, { comment?: string; reply?: JsonSchema; mayBeEmpty: boolean }>;
  named: Record<keyof NamedTypes, JsonSchema>;
  definitions: Record<string, JsonSchema>;
}

const PREFIX = '#/components/schemas/';
const REFERENCE = /"\$ref":"#\/components\/schemas\/(\w+)"/g;

/** The schemas of replies, from their types, and of requests, from the classes that check them. */
export class Schemas {
  private readonly all: Record<string, JsonSchema>;
  private readonly names = new Map<FieldsClass, string>();

  constructor(replies: SourceTypes['definitions']) {
    this.all = { ...replies };
  }

  readonly refTo: RefTo = (target) => ({ $ref: PREFIX + (this.names.get(target) ?? this.define(target)) });

  /** The schemas that this part of the description needs, by name. */
  usedBy(part: unknown, used: Record<string, JsonSchema> = {}): Record<string, JsonSchema> {
    for (const [, name = ''] of JSON.stringify(part).matchAll(REFERENCE)) {
      if (!Object.hasOwn(used, name)) this.usedBy((used[name] = this.all[name]!), used);
    }
    return used;
  }

  private define(target: FieldsClass): string {
    let name = target.name.replace(/Fields$/, '');
    while (Object.hasOwn(this.all, name)) name += 'Input';
    this.names.set(target, name);
    const required = [...fieldsOf(target)].filter(([, field]) => field.required).map(([key]) => key);
    this.all[name] = {
      type: 'object',
      properties: propertiesOf(target, this.refTo),
      required,
      additionalProperties: false,
    };
    return name;
  }
}
