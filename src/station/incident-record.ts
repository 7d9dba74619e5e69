import { posix } from 'node:path';
import type { IncidentRecord, MediaRecord } from './http/wire.js';
import type { Media, StationIncident, StoredIncident } from './types.js';

const seconds = (value: number): number => Math.round(value * 1e3) / 1e3;

/** The one published form of an incident: for the API, webhooks, MQTT and standard output. */
export function incidentRecord(incident: StationIncident & Partial<StoredIncident>): IncidentRecord {
  const { id, state, acknowledgedSeconds } = incident;
  const sources = sourcesOf(incident);
  return {
    type: 'incident',
    id,
    ...(sources.length === 1 && { source: sources[0] }),
    sources,
    state,
    start: seconds(incident.startSeconds),
    alerted: seconds(incident.alertedSeconds),
    end: state === 'open' ? null : seconds(incident.endSeconds),
    lastSeen: seconds(incident.endSeconds),
    score: publishedScore(incident),
    sensors: incident.sensors,
    tracks: incident.tracks,
    reasons: incident.reasons,
    late: incident.isLate,
    bearings: incident.bearings,
    position: incident.position ?? null,
    acknowledged: acknowledgedSeconds === undefined ? null : seconds(acknowledgedSeconds),
    mark: incident.mark ?? null,
    media: (incident.media ?? []).map((media) => mediaRecord(id, media)),
  };
}

export function sourcesOf({ witnesses }: StationIncident): string[] {
  return [...new Set(witnesses.flatMap(({ source }) => source ?? []))];
}

export function publishedScore({ score }: StationIncident): number {
  return Math.round(score * 1e6) / 1e6;
}

/** What a snapshot or clip is called among those of its incident. */
export function mediaName({ path }: Media): string {
  return posix.basename(path);
}

function mediaRecord(incidentId: string, media: Media): MediaRecord {
  const { kind, source, sensor, byteCount, startSeconds, picture } = media;
  const url = `/api/incidents/${encodeURIComponent(incidentId)}/media/${encodeURIComponent(mediaName(media))}`;
  return { kind, source, sensor, url, bytes: byteCount, start: seconds(startSeconds), picture };
}
