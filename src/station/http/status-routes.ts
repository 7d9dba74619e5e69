import { z } from 'zod';
import { isCamera } from '../../core/evidence.js';
import { redact } from '../../sources/live/redact.js';
import type { StationStatus } from '../types.js';
import { isWatched } from '../watched.js';
import { type Api, Refusal, replies } from './api.js';
import type { StationFace } from './face.js';
import { PUBLIC } from './login.js';
import {
  areasSchema,
  healthLogQuerySchema,
  healthLogSchema,
  healthSchema,
  type StatusReply,
  statusSchema,
} from './wire.js';

/** Faults are worded by FFmpeg, brokers and other nodes, any of which may quote an address with its password. */
export function statusReply(status: StationStatus): StatusReply {
  return {
    ...status,
    sources: status.sources.map((source) => ({ ...source, problem: source.problem && redact(source.problem) })),
    warnings: status.warnings.map(redact),
    timeSeconds: Date.now() / 1000,
  };
}

export function statusRoutes(api: Api, station: StationFace): void {
  api.get(
    '/api/status',
    { schema: { summary: 'The sky and every source', response: replies({ 200: statusSchema }) } },
    () => statusReply(station.status()),
  );

  api.get(
    '/api/health',
    { schema: { ...PUBLIC, summary: 'Whether every source sees', response: { 200: healthSchema, 503: healthSchema } } },
    (_, reply) => {
      // The sky does not tell: it is `drone` during an incident, even with a source blind.
      const isSeeing = isWatched(station.status());
      reply.code(isSeeing ? 200 : 503).send({ status: isSeeing ? 'seeing' : 'blind' });
    },
  );

  api.get(
    '/api/health-log',
    {
      schema: {
        summary: 'When sources went blind and came back',
        querystring: healthLogQuerySchema,
        response: replies({ 200: healthLogSchema }),
      },
    },
    ({ query }) => station.store.healthLog(query),
  );
}

export function areaRoutes(api: Api, station: StationFace): void {
  const schema = { params: z.object({ name: z.string() }), response: replies({ 200: areasSchema }) };
  const camera = (name: string): string => {
    const source = station.status().sources.find((each) => each.name === name);
    if (!source) throw new Refusal(404, 'no such source');
    if (!isCamera(source.sensor)) {
      throw new Refusal(400, 'only a camera has masks and zones');
    }
    return name;
  };

  api.get(
    '/api/sources/:name/areas',
    { schema: { ...schema, summary: "A camera's masks and zones" } },
    ({ params }) => ({
      areas: station.areasOf(camera(params.name)),
    }),
  );

  api.put(
    '/api/sources/:name/areas',
    { schema: { ...schema, summary: "Replace a camera's masks and zones", body: areasSchema } },
    ({ params: { name }, body: { areas }, ip }) => {
      station.setAreas(camera(name), areas);
      station.log.info({ areas }, `The masks and zones of ${name} were changed from ${ip}.`);
      return { areas: station.areasOf(name) };
    },
  );
}
