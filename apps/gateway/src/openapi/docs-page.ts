import { fileURLToPath } from 'node:url';
import { hash } from 'node:crypto';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance } from 'fastify';

/** What scripts/build-docs.mjs writes. */
export const DOCS_FOLDER = new URL('../../docs/', import.meta.url);

// Without `validatorUrl: null`, Swagger UI sends the description's address to its makers.
const START = "SwaggerUIBundle({ url: 'openapi.json', dom_id: '#docs', deepLinking: true, validatorUrl: null });";

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Baton API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="docs/swagger-ui.css">
<div id="docs"></div>
<script src="docs/swagger-ui-bundle.js"></script>
<script>${START}</script>
</html>`;

/** People type keys into this page, so it may talk to this gateway alone. */
const POLICY = [
  "default-src 'self'",
  `script-src 'self' 'sha256-${hash('sha256', START, 'base64')}'`,
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "frame-ancestors 'none'",
].join('; ');

/** A Fastify plugin: /docs, and the files that it loads. */
export async function docsPage(scope: FastifyInstance): Promise<void> {
  const open = { config: { access: 'public' } } as const;
  await scope.register(fastifyStatic, { root: fileURLToPath(DOCS_FOLDER), serve: false });
  scope.get('/docs', open, (_, reply) => reply.type('text/html').header('content-security-policy', POLICY).send(PAGE));
  scope.get('/docs/', open, (_, reply) => reply.redirect('../docs'));
  for (const file of ['swagger-ui.css', 'swagger-ui-bundle.js']) {
    scope.get(`/docs/${file}`, open, (_, reply) => reply.sendFile(file));
  }
}
