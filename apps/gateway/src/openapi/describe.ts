import { SetMetadata } from '@nestjs/common';
import type { NamedTypes } from './named-types.js';

/** What the API description cannot read from a route's decorators, doc comment and return type. */
export interface RouteDetails {
  /** Request headers by name, with what each does. */
  headers?: Record<string, string>;
  /** For a route that reads its body, or writes its reply, by itself. */
  body?: keyof NamedTypes;
  reply?: keyof NamedTypes;
  /** Where the reply is not JSON. */
  mediaType?: string;
  /** Each status of success with its meaning, where there are several. */
  statuses?: Record<number, string>;
}

export const ROUTE_DETAILS = Symbol('route details');

export function Describe(details: RouteDetails): MethodDecorator {
  return SetMetadata(ROUTE_DETAILS, details);
}
