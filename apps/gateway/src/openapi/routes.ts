// Reads the routes back from the controllers that Nest has loaded.
import { RequestMethod, type Type } from '@nestjs/common';
import { HTTP_CODE_METADATA, METHOD_METADATA, PATH_METADATA, ROUTE_ARGS_METADATA } from '@nestjs/common/constants.js';
import { MetadataScanner } from '@nestjs/core';
import { FASTIFY_ROUTE_CONFIG_METADATA } from '@nestjs/platform-fastify/constants.js';
import type { FieldsClass } from '#catalog/validation/shapes';
import type { AccessLevel } from '../http/access.js';
import { ROUTE_DETAILS, type RouteDetails } from './describe.js';

export interface Route {
  /** The controller's name, without that word, and its method's. */
  area: string;
  action: string;
  /** `Class.method`, where the source declares it. */
  declaredAs: string;
  method: string;
  /** With `{name}` for each parameter. */
  path: string;
  status: number;
  access: AccessLevel;
  body?: FieldsClass;
  query?: FieldsClass;
  details: RouteDetails;
}

interface Argument {
  data?: { part?: string; target?: FieldsClass };
}

function declarerOf(controller: Type, action: string): Type {
  return Object.hasOwn(controller.prototype, action)
    ? controller
    : declarerOf(Object.getPrototypeOf(controller), action);
}

function routeOf(controller: Type, action: string): Route[] {
  const metadata = <T>(key: unknown): T | undefined => Reflect.getMetadata(key, controller.prototype[action]);
  const method = metadata<RequestMethod>(METHOD_METADATA);
  if (method === undefined) return [];
  const segments = `${Reflect.getMetadata(PATH_METADATA, controller)}/${metadata(PATH_METADATA)}`.split('/');
  const parameters = Object.values<Argument>(Reflect.getMetadata(ROUTE_ARGS_METADATA, controller, action) ?? {});
  const fieldsIn = (part: string): FieldsClass | undefined =>
    parameters.find(({ data }) => data?.part === part)?.data?.target;
  return [
    {
      area: controller.name.replace(/Controller$/, ''),
      action,
      declaredAs: `${declarerOf(controller, action).name}.${action}`,
      method: RequestMethod[method].toLowerCase(),
      path: `/${segments.filter(Boolean).join('/')}`.replace(/:(\w+)/g, '{$1}'),
      status: metadata<number>(HTTP_CODE_METADATA) ?? (method === RequestMethod.POST ? 201 : 200),
      access: metadata<{ access?: AccessLevel }>(FASTIFY_ROUTE_CONFIG_METADATA)?.access ?? 'operator',
      body: fieldsIn('body'),
      query: fieldsIn('query'),
      details: metadata<RouteDetails>(ROUTE_DETAILS) ?? {},
    },
  ];
}

export function routesOf(controller: Type): Route[] {
  return new MetadataScanner().getAllMethodNames(controller.prototype).flatMap((action) => routeOf(controller, action));
}
