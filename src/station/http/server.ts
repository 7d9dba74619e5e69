import { readFile } from 'node:fs/promises';
import { type AddressInfo, isIPv6 } from 'node:net';
import { createSecureContext } from 'node:tls';
import { fileURLToPath } from 'node:url';
import helmet from '@fastify/helmet';
import websocket from '@fastify/websocket';
import Fastify from 'fastify';
import { serializerCompiler, validatorCompiler } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { analysisRoutes } from './analysis-routes.js';
import { type Api, Refusal, sendFile } from './api.js';
import { type HttpConfig, httpSchema } from './config.js';
import { datasetRoute } from './dataset/route.js';
import { MAX_BODY_BYTES, sendError } from './errors.js';
import { eventStream } from './event-stream.js';
import type { StationFace } from './face.js';
import { incidentRoutes } from './incident-routes.js';
import { liveViews } from './live-views.js';
import { PUBLIC, requireLogin } from './login.js';
import { metricsRoute } from './metrics.js';
import { describeApi } from './openapi.js';
import { guardOrigins } from './origin-guard.js';
import { areaRoutes, statusRoutes } from './status-routes.js';

const CONSOLE_FOLDER = fileURLToPath(new URL('../../../dist/console/', import.meta.url));
/** Time enough for the largest upload on a slow link. */
const REQUEST_MILLISECONDS = 3_600_000;
const SELF = "'self'";
const CONSOLE_POLICY = {
  defaultSrc: [SELF],
  imgSrc: [SELF, 'blob:', 'data:'],
  mediaSrc: [SELF, 'blob:', 'data:'],
  objectSrc: ["'none'"],
  baseUri: ["'none'"],
  formAction: [SELF],
  frameAncestors: [SELF],
};
const LISTEN_FAULTS: Readonly<Record<string, string>> = {
  EADDRINUSE: 'the port is in use; choose another with --port',
  EACCES: 'no permission to use this port; choose one above 1023 with --port',
  EADDRNOTAVAIL: 'this machine has no such address',
};

export interface Server {
  readonly url: string;
  /** Cuts every connection, and stops an analysis. */
  close(): Promise<void>;
}

export async function serve(station: StationFace, given: HttpConfig): Promise<Server> {
  // A program may have built the settings without the schema, which is what keeps a station from being open to all.
  const { data: config, error } = httpSchema.safeParse(given);
  if (!config) throw new InputError(`http.${error.issues[0]!.path.join('.')}: ${error.issues[0]!.message}`);
  const { host, port, tls, trustedProxies } = config;
  const api = Fastify({
    https: tls ? await readTls(tls) : null,
    // Its lines below this level quote each request.
    loggerInstance: station.log.child({}, { level: station.log.isLevelEnabled('error') ? 'error' : 'silent' }),
    trustProxy: trustedProxies.length > 0 && trustedProxies,
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: REQUEST_MILLISECONDS,
    routerOptions: { maxParamLength: 1024 },
    forceCloseConnections: true,
    frameworkErrors: sendError,
  }) as unknown as Api;

  try {
    await addGuards(api, station, config);
    await addRoutes(api, station, config);
    await api.listen({ host, port });
  } catch (error) {
    await api.close();
    const { code = '', syscall } = error as NodeJS.ErrnoException;
    if (syscall !== 'listen' && syscall !== 'getaddrinfo') throw error;
    throw new InputError(`${host}, port ${port}: ${LISTEN_FAULTS[code] ?? `cannot listen there (${code})`}`);
  }
  const reachable = { '0.0.0.0': '127.0.0.1', '::': '[::1]' }[host] ?? (isIPv6(host) ? `[${host}]` : host);
  const url = `${tls ? 'https' : 'http'}://${reachable}:${(api.server.address() as AddressInfo).port}`;
  return { url, close: () => api.close() };
}

async function addGuards(api: Api, station: StationFace, config: HttpConfig): Promise<void> {
  api.setValidatorCompiler(validatorCompiler).setSerializerCompiler(serializerCompiler).setErrorHandler(sendError);
  api.removeContentTypeParser('text/plain');
  await describeApi(api);
  // First, so that it hangs up on a WebSocket that a later hook refuses.
  await api.register(websocket, {
    options: { maxPayload: 2 ** 15 },
    errorHandler: (_, socket) => socket.terminate(),
    preClose: async () => {
      for (const socket of api.websocketServer.clients) socket.terminate();
    },
  });
  // Strict transport would bind every port of the host, and lock out a station whose certificate is self-signed.
  await api.register(helmet, {
    contentSecurityPolicy: { useDefaults: false, directives: CONSOLE_POLICY },
    strictTransportSecurity: false,
  });
  api.addHook('onRequest', async (_, reply) => {
    reply.header('cache-control', 'no-store');
  });
  guardOrigins(api, config);
  await requireLogin(api, station, config);
}

async function addRoutes(api: Api, station: StationFace, config: HttpConfig): Promise<void> {
  for (const add of [statusRoutes, areaRoutes, incidentRoutes, eventStream, liveViews, metricsRoute, datasetRoute]) {
    add(api, station);
  }
  await api.register((scope) => analysisRoutes(scope as Api, station, config));
  api.get('/api/openapi.json', { schema: { ...PUBLIC, summary: 'This description' } }, () => api.swagger());

  const noSuchRoute = (): never => {
    throw new Refusal(404, 'no such route; /api/openapi.json lists them');
  };
  api.setNotFoundHandler(noSuchRoute);
  api.get('/*', { schema: { ...PUBLIC, hide: true, params: z.object({ '*': z.string() }) } }, ({ params }, reply) =>
    params['*'].startsWith('api/') ? noSuchRoute() : sendFile(reply, CONSOLE_FOLDER, params['*'] || 'index.html'),
  );
}

async function readTls({
  certificateFile,
  keyFile,
}: NonNullable<HttpConfig['tls']>): Promise<{ cert: Buffer; key: Buffer }> {
  try {
    const pair = { cert: await readFile(certificateFile), key: await readFile(keyFile) };
    createSecureContext(pair);
    return pair;
  } catch (error) {
    const { message } = error as Error;
    throw new InputError(`${certificateFile} and ${keyFile}: not a PEM certificate and its key (${message})`);
  }
}
