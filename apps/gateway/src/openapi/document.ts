import { STATUS_CODES } from 'node:http';
import { propertiesOf } from '#catalog/json-schema';
import { fieldsOf } from '#catalog/validation/field';
import type { JsonSchema } from '#catalog/validation/shapes';
import type { AccessLevel } from '../http/access.js';
import type { Route } from './routes.js';
import { Schemas, type SourceTypes } from './schemas.js';

const JSON_TYPE = 'application/json';
const TEXT = { type: 'string' };

const ABOUT =
  'Starts and follows runs, and manages catalogs, keys and tenants. Times are ISO 8601. ' +
  'Later releases may add fields to any reply.';

const WHO_MAY: Record<AccessLevel, string> = {
  public: 'Needs no key.',
  user: 'Needs a key.',
  editor: 'Needs the role `editor`.',
  admin: 'Needs the role `admin`.',
  operator: "Needs the operator's key.",
};

const PROBLEMS = {
  400: 'The input is not valid. `detail` names each field and the cause.',
  401: 'The key is missing, unknown or expired.',
  403: 'The caller lacks a role or a permission.',
  404: 'There is no such thing, or the caller may not know of it.',
  413: 'The body is larger than 4 MiB.',
  503: 'Redis is away or full. Try again.',
  default: 'Any other refusal or failure. `code` tells them apart.',
};

const ACTING_FOR = {
  'Baton-User': 'The user that a key with the role `service` acts for.',
  'Baton-Roles': "That user's roles, with commas between them.",
};

const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
const content = (mediaType: string, schema: JsonSchema): object => ({ content: { [mediaType]: { schema } } });
const header = (name: string, description: string): object => ({ name, in: 'header', description, schema: TEXT });
const problemName = (status: string): string => STATUS_CODES[status]?.replaceAll(' ', '') ?? 'OtherProblem';

function mapEntries<T>(object: Record<string, T>, map: (key: string, value: T) => [string, unknown]): object {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => map(key, value)));
}

function parametersOf({ path, query, details, access }: Route, schemas: Schemas): object[] {
  const inPath = [...path.matchAll(/{(\w+)}/g)].map(([, name]) => ({ name, in: 'path', required: true, schema: TEXT }));
  const inQuery = Object.entries(query ? propertiesOf(query, schemas.refTo) : {}).map(
    ([name, { description, ...schema }]) => {
      return { name, in: 'query', description, required: fieldsOf(query!).get(name)?.required, schema };
    },
  );
  const headers = Object.entries(details.headers ?? {}).map(([name, description]) => header(name, description));
  const acting = access === 'public' || access === 'operator' ? [] : Object.keys(ACTING_FOR);
  return [...inPath, ...inQuery, ...headers, ...acting.map((name) => ({ $ref: `#/components/parameters/${name}` }))];
}

function successesOf({ details, status, declaredAs }: Route, { routes, named }: SourceTypes): object {
  const { reply, mayBeEmpty } = routes[declaredAs] ?? {};
  const schema = details.reply ? named[details.reply] : (reply ?? (details.mediaType ? TEXT : undefined));
  const statuses = details.statuses ?? {
    [status]: STATUS_CODES[status],
    ...(reply && mayBeEmpty && { 204: 'No body' }),
  };
  return mapEntries(statuses, (code, description) => [
    code,
    { description, ...(schema && code !== '204' && content(details.mediaType ?? JSON_TYPE, schema)) },
  ]);
}

function problemsOf({ access, path, query }: Route, hasBody: boolean): object {
  const isKeyed = access !== 'public';
  const applies = {
    400: query || hasBody,
    401: isKeyed,
    403: isKeyed,
    404: path.includes('{'),
    413: hasBody,
    503: isKeyed,
  };
  const statuses = Object.entries({ ...applies, default: true }).filter(([, does]) => does);
  return Object.fromEntries(statuses.map(([code]) => [code, { $ref: `#/components/responses/${problemName(code)}` }]));
}

function operationOf(route: Route, types: SourceTypes, schemas: Schemas): object {
  const { area, action, access, details } = route;
  const [summary, ...more] = types.routes[route.declaredAs]?.comment?.split(/(?<=\.) (?=[A-Z`])/) ?? [];
  const body = details.body ? types.named[details.body] : route.body && schemas.refTo(route.body);
  return {
    operationId: area.charAt(0).toLowerCase() + area.slice(1) + capitalised(action),
    tags: [capitalised(area)],
    summary,
    description: [...more, WHO_MAY[access]].join(' '),
    ...(access === 'public' && { security: [] }),
    parameters: parametersOf(route, schemas),
    ...(body && { requestBody: { required: true, ...content(JSON_TYPE, body) } }),
    responses: { ...successesOf(route, types), ...problemsOf(route, body !== undefined) },
  };
}

/** The OpenAPI description of these routes. */
export function documentOf(routes: Route[], types: SourceTypes): Record<string, unknown> {
  const schemas = new Schemas(types.definitions);
  const paths: Record<string, object> = {};
  for (const route of routes) {
    paths[route.path] = { ...paths[route.path], [route.method]: operationOf(route, types, schemas) };
  }
  const responses = mapEntries(PROBLEMS, (status, description) => [
    problemName(status),
    { description, ...content('application/problem+json', types.named.problem) },
  ]);
  return {
    openapi: '3.1.0',
    info: { title: 'Baton', version: types.version, description: ABOUT },
    security: [{ key: [] }],
    paths,
    components: {
      securitySchemes: { key: { type: 'http', scheme: 'bearer' } },
      parameters: mapEntries(ACTING_FOR, (name, description) => [name, header(name, description)]),
      responses,
      schemas: schemas.usedBy([paths, responses]),
    },
  };
}
