import { createRequire } from 'node:module';
import swagger from '@fastify/swagger';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';
import type { Api } from './api.js';

const { version } = createRequire(import.meta.url)('../../../package.json');

/** Before the routes, which it describes from their schemas. */
export async function describeApi(api: Api): Promise<void> {
  await api.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Lapwing station', version, description: 'Times are Unix seconds.' },
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
      security: [{ token: [] }],
    },
    transform: (route) => {
      const { schema, url } = jsonSchemaTransform(route);
      // An upload is streamed, not validated, so its route has no schema for the body.
      const upload = { consumes: ['application/octet-stream'], body: { type: 'string', format: 'binary' } };
      return { url, schema: url === '/api/analyses' ? { ...schema, ...upload } : schema };
    },
  });
}
