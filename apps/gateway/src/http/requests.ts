// Reads bodies and queries through the same field classes that check workspace files.
import { createParamDecorator } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { refuseErrors } from '#catalog/findings';
import { Field, read } from '#catalog/validation/field';
import { Place } from '#catalog/validation/place';
import { type FieldsClass, type Shape, text } from '#catalog/validation/shapes';
import type { PageQuery } from '#core/api/common';
import { LIMITS } from '#core/limits';

/** Unlike in a file, an unknown field is an error: a misspelt `budget` must not start a run without one. */
export function readRequest<T extends object>(target: FieldsClass<T>, value: unknown): T {
  const place = new Place();
  const clean = read(target, value ?? {}, place);
  const errors = place.findings.map(({ path, message }) => ({
    path: path || 'The body',
    message: message.replace(', and is ignored', ''),
  }));
  refuseErrors('invalid_request', errors);
  return clean;
}

const Checked = createParamDecorator(({ part, target }: { part: 'body' | 'query'; target: FieldsClass }, context) =>
  readRequest(target, context.switchToHttp().getRequest<FastifyRequest>()[part]),
);

/** Injects the body, checked against a class of `@Field`s. */
export function BodyOf(target: FieldsClass): ParameterDecorator {
  return Checked({ part: 'body', target });
}

/** Injects the query, checked against a class of `@Field`s. */
export function QueryOf(target: FieldsClass): ParameterDecorator {
  return Checked({ part: 'query', target });
}

/** Injects an `AbortSignal` that aborts when the client has gone, or has its reply. */
export const HangUp = createParamDecorator((_, context): AbortSignal => {
  const { raw } = context.switchToHttp().getResponse<FastifyReply>();
  const controller = new AbortController();
  const abort = (): void => controller.abort(null);
  if (raw.destroyed) abort();
  else raw.once('close', abort);
  return controller.signal;
});

/** A number in a query, where everything is text. */
export function numeral(type: 'integer' | 'number', minimum: number, maximum: number): Shape {
  const pattern = type === 'integer' ? /^\d+$/ : /^\d+(\.\d+)?$/;
  return {
    expected: `${type === 'integer' ? 'a whole number' : 'a number'} from ${minimum} to ${maximum}`,
    fits: (value) => typeof value === 'string' && pattern.test(value) && +value >= minimum && +value <= maximum,
    read: Number,
    schema: () => ({ type, minimum, maximum }),
  };
}

export class PageFields implements PageQuery {
  @Field('The `next` of the page before.', { shape: text })
  cursor?: string;

  @Field('The most items to give.', { shape: numeral('integer', 1, LIMITS.pageSize) })
  limit?: number;
}
