// Writes to dist/apps/gateway/docs what the API description needs and JavaScript forgets: each route's doc comment and
// return type, and the types in src/openapi/named-types.ts. Adds the files of the page that shows it.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Context, createFormatter, createParser, DEFAULT_CONFIG, DefinitionType } from 'ts-json-schema-generator';
import ts from 'typescript';

const SOURCE = 'apps/gateway/src';
const OUTPUT = 'dist/apps/gateway/docs';
const NAMED_TYPES = `${SOURCE}/openapi/named-types.ts`;
const PAGE_FILES = ['swagger-ui-bundle.js', 'swagger-ui-bundle.js.LICENSE.txt', 'swagger-ui.css', 'LICENSE', 'NOTICE'];
const ROUTE_DECORATOR = /^@(Get|Post|Put|Patch|Delete|All)\(/;

/** Packages are left unread: no reply is made of their types, and they would take most of the time. */
function programOf(files) {
  const options = { strict: true, types: [], lib: ['lib.es2020.d.ts'], module: ts.ModuleKind.ESNext };
  const host = ts.createCompilerHost(options);
  host.resolveModuleNameLiterals = (literals, from) =>
    literals.map(({ text }) => {
      const file = text.startsWith('.')
        ? path.join(path.dirname(from), text.replace(/\.js$/, '.ts'))
        : /^#(core|catalog)\//.test(text) && text.replace(/^#(\w+)\/(.*)/, 'libs/$1/src/$2.ts');
      return { resolvedModule: file ? { resolvedFileName: file, extension: '.ts' } : undefined };
    });
  return ts.createProgram(files, options, host);
}

function routesIn(node, routes = []) {
  const isRoute =
    ts.isMethodDeclaration(node) && ts.getDecorators(node)?.some((d) => ROUTE_DECORATOR.test(d.getText()));
  if (isRoute) routes.push(node);
  else node.forEachChild((child) => void routesIn(child, routes));
  return routes;
}

const controllers = readdirSync(SOURCE, { recursive: true })
  .filter((file) => file.endsWith('.controller.ts'))
  .map((file) => path.join(SOURCE, file));
const program = programOf([NAMED_TYPES, ...controllers]);
// Later releases may add fields to a reply.
const config = { ...DEFAULT_CONFIG, additionalProperties: true, sortProps: false, encodeRefs: false };
const parser = createParser(program, config);
const formatter = createFormatter(config);
const definitions = {};

/** `Page<Run>` becomes `RunPage`, which any language takes as a class's name. */
function plainName(name) {
  const [generic, ...parameters] = name.match(/[A-Za-z0-9]+/g);
  return [...parameters, generic].map((word) => word[0].toUpperCase() + word.slice(1)).join('');
}

function withPlainRefs(key, value) {
  return key === '$ref' ? `#/components/schemas/${plainName(value.replace('#/definitions/', ''))}` : value;
}

function define(type) {
  const name = plainName(type.getName());
  const schema = formatter.getDefinition(type.getType());
  definitions[name] ??= schema;
  if (!isDeepStrictEqual(definitions[name], schema)) throw new Error(`Two types in the API are named ${name}.`);
}

function schemaOf(node) {
  // The parser makes a definition of every root, also of one that has no name.
  const root = parser.createType(node, new Context());
  const type = root.name ? root : root.getType();
  for (const child of formatter.getChildren(type)) {
    if (child instanceof DefinitionType) define(child);
  }
  return formatter.getDefinition(type);
}

function describe(method) {
  const isPromise = ts.isTypeReferenceNode(method.type) && method.type.typeName.getText() === 'Promise';
  const returned = isPromise ? method.type.typeArguments[0] : method.type;
  const alternatives = ts.isUnionTypeNode(returned) ? returned.types : [returned];
  const bodies = alternatives.filter((type) => !['void', 'undefined'].includes(type.getText())).map(schemaOf);
  return {
    comment: ts.getTextOfJSDocComment(method.jsDoc?.at(-1)?.comment)?.replace(/\s+/g, ' '),
    reply: bodies.length > 1 ? { anyOf: bodies } : bodies[0],
    mayBeEmpty: bodies.length < alternatives.length,
  };
}

const routes = {};
for (const method of controllers.flatMap((file) => routesIn(program.getSourceFile(file)))) {
  routes[`${method.parent.name.text}.${method.name.text}`] = describe(method);
}
const { members } = program.getSourceFile(NAMED_TYPES).statements.find(ts.isInterfaceDeclaration);
const named = Object.fromEntries(members.map(({ name, type }) => [name.text, schemaOf(type)]));

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
mkdirSync(OUTPUT, { recursive: true });
writeFileSync(`${OUTPUT}/types.json`, JSON.stringify({ version, routes, named, definitions }, withPlainRefs));
for (const file of PAGE_FILES) copyFileSync(`node_modules/swagger-ui-dist/${file}`, `${OUTPUT}/${file}`);
