import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import sirv from 'sirv';
import type { Route } from '../../support/server.js';

export const filesOf = (folder: string): Record<string, Route> => ({ '*': sirv(folder, { dev: true }) as Route });

const pet = { type: 'object', properties: { id: { type: 'integer' }, name: { type: 'string', example: 'Rex' } } };
const body = { content: { 'application/json': { schema: { $ref: '#/components/schemas/Pet' } } } };
const operation = (summary: string, more = {}) => ({
  tags: ['pets'],
  summary,
  security: [{ key: [] }],
  parameters: [
    { name: 'id', in: 'path', required: true, schema: { type: 'integer' } },
    { name: 'sort', in: 'query', schema: { type: 'string', enum: ['name', 'age'] } },
  ],
  responses: { 200: { description: 'The pet', ...body }, 404: { description: 'No such pet' } },
  ...more,
});
const spec = {
  openapi: '3.0.3',
  info: { title: 'Pets', version: '1', description: 'Keeps **pets**. See the [guide](/guide).' },
  servers: [{ url: '/v1' }, { url: '/v2' }],
  paths: {
    '/pets/{id}': {
      get: operation('Find a pet'),
      put: operation('Change a pet', { requestBody: body }),
      delete: operation('Remove a pet'),
    },
  },
  components: { schemas: { Pet: pet }, securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'Key' } } },
};

/** Swagger UI with every operation open. */
export const swagger = async () => ({
  ...filesOf(dirname(createRequire(import.meta.url).resolve('swagger-ui-dist/package.json'))),
  '/': `<title>Pets</title><link rel="stylesheet" href="/swagger-ui.css"><div id="ui"></div><script src="/swagger-ui-bundle.js"></script>
    <script>SwaggerUIBundle({ dom_id: '#ui', spec: ${JSON.stringify(spec)}, docExpansion: 'full', tryItOutEnabled: true, validatorUrl: null })</script>`,
});
