// Server-sent events. An alert is written to each reader in the tick in which it is announced.
import { PassThrough } from 'node:stream';
import { incidentRecord } from '../incident-record.js';
import type { StationEvents, StationStatus } from '../types.js';
import { type Api, contentOf, Refusal, replies } from './api.js';
import type { StationFace } from './face.js';
import { statusReply } from './status-routes.js';
import type { StreamEvents } from './wire.js';

export const MAX_READERS = 100;
/** A reader with this much unread is cut off. It loses no open incident: each connection begins with those. */
const MAX_UNREAD_BYTES = 2 ** 20;

function message<Name extends keyof StreamEvents>(name: Name, data: StreamEvents[Name]): Buffer {
  return Buffer.from(`event: ${name}\ndata: ${JSON.stringify(data)}\n\n`);
}

const statusMessage = (status: StationStatus): Buffer => message('status', statusReply(status));
const incidentMessage = (...[event, incident]: StationEvents['incident']): Buffer =>
  message('incident', { event, incident: incidentRecord(incident) });

export function eventStream(api: Api, station: StationFace): void {
  const readers = new Set<PassThrough>();
  const tellAll = (bytes: Buffer): void => {
    for (const reader of readers) {
      if (reader.writableLength > MAX_UNREAD_BYTES) reader.destroy();
      else reader.write(bytes);
    }
  };
  const onStatus = (status: StationStatus): void => {
    if (readers.size > 0) tellAll(statusMessage(status));
  };
  const onIncident = (...change: StationEvents['incident']): void => tellAll(incidentMessage(...change));
  station.events.on('status', onStatus).on('incident', onIncident);
  api.addHook('onClose', async () => {
    station.events.off('status', onStatus).off('incident', onIncident);
  });

  const response = replies({ 200: contentOf('text/event-stream', 'Events named `status` and `incident`') });
  api.get(
    '/api/events',
    { exposeHeadRoute: false, schema: { summary: 'Status and incidents as they happen', response } },
    (_, reply) => {
      if (readers.size >= MAX_READERS) throw new Refusal(429, `the limit is ${MAX_READERS} event streams at once`);
      const reader = new PassThrough();
      reader.write('retry: 1000\n\n');
      reader.write(statusMessage(station.status()));
      for (const incident of station.store.openIncidents()) reader.write(incidentMessage('updated', incident));
      readers.add(reader.on('close', () => readers.delete(reader)));
      // nginx would otherwise hold events back.
      return reply.type('text/event-stream').header('x-accel-buffering', 'no').send(reader);
    },
  );
}
