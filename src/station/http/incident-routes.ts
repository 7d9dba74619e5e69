import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { incidentRecord, mediaName } from '../incident-record.js';
import type { Store } from '../store/store.js';
import { isWitness } from '../store/track-points.js';
import type { StoredIncident } from '../types.js';
import { type Api, contentOf, Refusal, replies, sendFile } from './api.js';
import type { StationFace } from './face.js';
import { incidentCsv } from './incident-csv.js';
import {
  type IncidentRecord,
  incidentDetailSchema,
  incidentFilterSchema,
  incidentListSchema,
  incidentQuerySchema,
  incidentSchema,
  markSchema,
  type TrackRecord,
} from './wire.js';

/** Beyond about this many in one reply, each path is thinned evenly. */
const MAX_SHOWN_POINTS = 10_000;
const params = z.object({ id: z.string() });

export function incidentRoutes(api: Api, { store, dataFolder, events }: StationFace): void {
  const changed = (incident: StoredIncident | undefined): IncidentRecord => {
    events.emit('incident', 'updated', found(incident));
    return incidentRecord(found(incident));
  };
  const one = { params, response: replies({ 200: incidentSchema }) };

  api.get(
    '/api/incidents',
    {
      schema: {
        summary: 'A page of incidents, open ones included',
        querystring: incidentQuerySchema,
        response: replies({ 200: incidentListSchema }),
      },
      // The compiler has checked these records, and checking a long page again would hold alerts up.
      serializerCompiler: () => JSON.stringify,
    },
    ({ query }) => {
      const { incidents, next } = store.incidents(query);
      return { incidents: incidents.map(incidentRecord), next: next ?? null };
    },
  );

  api.get(
    '/api/incidents.csv',
    {
      schema: {
        summary: 'All the incidents that match, for a spreadsheet',
        querystring: incidentFilterSchema,
        response: replies({ 200: contentOf('text/csv', 'Newest first') }),
      },
    },
    ({ query }, reply) =>
      reply
        .type('text/csv; charset=utf-8')
        .header('content-disposition', 'attachment; filename="incidents.csv"')
        .send(Readable.from(incidentCsv(store.pages(query)), { objectMode: false })),
  );

  api.get(
    '/api/incidents/:id',
    { schema: { summary: 'One incident, in full', params, response: replies({ 200: incidentDetailSchema }) } },
    async ({ params: { id } }) => {
      const incident = found(store.incident(id));
      return { ...incidentRecord(incident), actions: store.actionsOn(id), paths: await pathsOf(incident, store) };
    },
  );

  api.get(
    '/api/incidents/:id/media/:name',
    {
      schema: {
        summary: 'A snapshot or clip',
        params: params.extend({ name: z.string() }),
        response: replies({ 200: contentOf('*/*', 'The file; a Range header gets a part of it') }),
      },
    },
    ({ params: { id, name } }, reply) => {
      const media = found(store.incident(id)).media.find((each) => mediaName(each) === name);
      if (!media) throw new Refusal(404, 'the incident has no such snapshot or clip');
      return sendFile(reply, dataFolder, media.path);
    },
  );

  api.post('/api/incidents/:id/acknowledge', { schema: { summary: 'Acknowledge it', ...one } }, ({ params, ip }) =>
    changed(store.acknowledge(params.id, ip)),
  );

  api.put(
    '/api/incidents/:id/mark',
    { schema: { summary: 'Say whether it was a drone', ...one, body: markSchema } },
    ({ params, body, ip }) => changed(store.mark(params.id, body.mark ?? undefined, ip)),
  );
}

function found(incident: StoredIncident | undefined): StoredIncident {
  if (!incident) throw new Refusal(404, 'no such incident');
  return incident;
}

async function pathsOf(incident: StoredIncident, store: Store): Promise<TrackRecord[]> {
  const paths: TrackRecord[] = [];
  const sources = store.trackedSources(incident.id);
  for (const source of sources) {
    const points = store.trackPoints(incident.id, source);
    const stride = Math.ceil((points.length * sources.length) / MAX_SHOWN_POINTS);
    const tracks = new Map<number, TrackRecord['points']>();
    for (const { track, timeSeconds, x, y, width, height, ...verdict } of points) {
      if (!tracks.has(track)) tracks.set(track, []);
      tracks.get(track)!.push({ time: timeSeconds, box: [x, y, width, height], ...verdict });
    }
    for (const [track, all] of tracks) {
      const shown = all.filter((_, place) => place % stride === 0 || place === all.length - 1);
      paths.push({ source, track, alarming: isWitness(incident, source, track), points: shown });
    }
    await setImmediate();
  }
  return paths;
}
