import { IsDefined, IsOptional, isObject, ValidateBy, validateSync } from 'class-validator';
import { nearest } from '../nearest.js';
import { Place } from './place.js';
import { type FieldsClass, readShape, type Shape } from './shapes.js';

export interface FieldOptions {
  shape?: Shape;
  required?: boolean;
  /** For the JSON Schema only: defaults are applied where a value is used. */
  default?: unknown;
}

export interface FieldInfo extends FieldOptions {
  description: string;
}

const DEEPEST = 64;
const declared = new Map<object, Map<string, FieldInfo>>();

/** Declares a field. Its rules are its `shape` and the class-validator decorators beside this one. */
export function Field(description: string, options: FieldOptions = {}): PropertyDecorator {
  return (prototype, key) => {
    const { shape, required } = options;
    const fields = declared.get(prototype.constructor) ?? new Map<string, FieldInfo>();
    declared.set(prototype.constructor, fields.set(String(key), { description, ...options }));
    (required ? IsDefined() : IsOptional())(prototype, key);
    if (!shape) return;
    const validator = {
      validate: (value: unknown) => shape.fits(value),
      defaultMessage: () => `must be ${shape.expected}`,
    };
    ValidateBy({ name: 'shape', validator })(prototype, key);
  };
}

/** Inherited fields first. */
export function fieldsOf(target: FieldsClass): Map<string, FieldInfo> {
  const parent = Object.getPrototypeOf(target) as FieldsClass;
  return new Map([...(parent.prototype ? fieldsOf(parent) : []), ...(declared.get(target) ?? [])]);
}

/** An object with the fields of a class. With `marker`, only one that has this field. */
export function fields(target: () => FieldsClass, marker?: string): Shape {
  return {
    expected: marker ? `an object with "${marker}"` : 'an object',
    fits: (value) => isObject(value) && (marker === undefined || marker in value),
    read: (value, place) => readFields(target(), value, place),
    get blank() {
      return readFields(target(), {}, new Place());
    },
    schema: (refTo) => refTo(target()),
  };
}

/**
 * Gives the known fields as plain data, in their declared order. Null counts as absent. The result has the class's
 * type even after errors, with blanks for what is required and wrong.
 */
export function read<T extends object>(target: FieldsClass<T>, value: unknown, place: Place): T {
  return readShape(
    fields(() => target),
    value,
    place,
  ) as T;
}

function readFields(target: FieldsClass, given: Record<string, unknown>, place: Place): object {
  if (place.depth > DEEPEST) {
    place.error('is nested too deeply.');
    return readFields(target, {}, new Place());
  }
  const known = fieldsOf(target);
  const instance = new target() as Record<string, unknown>;
  for (const [key, value] of Object.entries(given)) {
    if (known.has(key)) instance[key] = value ?? undefined;
    else if (key !== '$schema') {
      place.at(key).warn(`is not a known field, and is ignored. The nearest is "${nearest(key, [...known.keys()])}".`);
    }
  }

  const errors = validateSync(instance, { stopAtFirstError: true });
  const clean: Record<string, unknown> = {};
  for (const [key, { shape, required }] of known) {
    const [rule] = Object.values(errors.find(({ property }) => property === key)?.constraints ?? {});
    let value = instance[key];
    if (rule !== undefined) {
      place.at(key).refuse(value === undefined ? 'is required' : rule.replace(`${key} `, ''), value);
      value = required ? shape?.blank : undefined;
    } else if (value !== undefined && shape) value = readShape(shape, value, place.at(key));
    if (value !== undefined) clean[key] = value;
  }
  return clean;
}
