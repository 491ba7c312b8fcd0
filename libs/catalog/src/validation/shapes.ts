// What class-validator's own decorators cannot say: unions, and maps whose keys are users' names.
import { isObject, isString } from 'class-validator';
import type { Place } from './place.js';

export type JsonSchema = Record<string, unknown>;
export type FieldsClass<T extends object = object> = new () => T;
export type RefTo = (target: FieldsClass) => JsonSchema;

export interface Shape {
  /** Completes "must be …". */
  expected: string;
  /** Judges the outermost level only. */
  fits(value: unknown): boolean;
  /** Gives the clean form of a value that fits, and reports what is wrong inside it. */
  read?(value: never, place: Place): unknown;
  /** Stands in for a value that is needed but wrong, so that later checks can still run. */
  blank?: unknown;
  schema(refTo: RefTo): JsonSchema;
}

export function readShape(shape: Shape, value: unknown, place: Place): unknown {
  if (shape.fits(value)) return shape.read ? shape.read(value as never, place) : value;
  place.refuse(`must be ${shape.expected}`, value);
  return shape.blank;
}

export const text: Shape = { expected: 'text', fits: isString, blank: '', schema: () => ({ type: 'string' }) };

export function textLike(pattern: RegExp, expected: string): Shape {
  return {
    expected,
    fits: (value) => isString(value) && pattern.test(value),
    blank: '',
    schema: () => ({ type: 'string', pattern: pattern.source }),
  };
}

export const name = refined<string>(textLike(/\S/, 'a name'), (given) => given.trim());

export function oneOf(...choices: string[]): Shape {
  return {
    expected: choices.map((choice) => `"${choice}"`).join(' or '),
    fits: (value) => choices.includes(value as string),
    blank: choices[0],
    schema: () => ({ type: 'string', enum: choices }),
  };
}

export const scalar: Shape = {
  expected: 'text, a number, true or false',
  fits: (value) => ['string', 'number', 'boolean'].includes(typeof value),
  schema: () => ({ anyOf: [{ type: 'string' }, { type: 'number' }, { type: 'boolean' }] }),
};

/** An object that is passed on unread. */
export const anyObject: Shape = { expected: 'an object', fits: isObject, schema: () => ({ type: 'object' }) };

export function listOf(item: Shape, expected = 'a list'): Shape {
  return {
    expected,
    fits: Array.isArray,
    read: (values: unknown[], place) => values.map((value, index) => readShape(item, value, place.at(index))),
    blank: [],
    schema: (refTo) => ({ type: 'array', items: item.schema(refTo) }),
  };
}

export function mapOf(entry: Shape): Shape {
  return {
    expected: 'an object',
    fits: isObject,
    read: (map: object, place) =>
      Object.fromEntries(Object.entries(map).map(([key, value]) => [key, readShape(entry, value, place.at(key))])),
    blank: {},
    schema: (refTo) => ({ type: 'object', additionalProperties: entry.schema(refTo) }),
  };
}

/** The first alternative that fits counts. */
export function either(...alternatives: Shape[]): Shape {
  const pick = (value: unknown): Shape | undefined => alternatives.find((shape) => shape.fits(value));
  return {
    expected: alternatives.map(({ expected }) => expected).join(' or '),
    fits: (value) => pick(value) !== undefined,
    read: (value, place) => readShape(pick(value)!, value, place),
    blank: alternatives[0]?.blank,
    schema: (refTo) => ({ anyOf: alternatives.map((shape) => shape.schema(refTo)) }),
  };
}

/** Adds a last step to reading: a further check, or a normal form. Giving undefined leaves the field out. */
export function refined<T>(shape: Shape, refine: (value: T, place: Place) => unknown): Shape {
  return { ...shape, read: (value, place) => refine(readShape(shape, value, place) as T, place) };
}
