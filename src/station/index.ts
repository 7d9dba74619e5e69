// The library behind `lapwing watch`. See docs/station.md.
export type { Bearing, GeoPoint, Position } from '../core/bearing.js';
export { InputError } from '../core/errors.js';
export type { IncidentRecord } from './http/wire.js';
export { incidentRecord } from './incident-record.js';
export { readSite } from './site/load.js';
export type { Site, SiteInput } from './site/schema.js';
export { type RunningStation, type StationOptions, startStation } from './station.js';
export type { Media, SensorReport, SourceState, StationEvents, StationStatus, StoredIncident } from './types.js';
