// Incidents and sensors as Cursor-on-Target XML.
import XmlBuilder from 'fast-xml-builder';
import { compassDegrees } from '../../core/angles.js';
import type { GeoPoint } from '../../core/bearing.js';
import type { SourceState, StationIncident, StationStatus } from '../types.js';
import { idOf, isOldNews, type Present } from './receiver.js';

export interface Marker {
  readonly uid: string;
  readonly type: string;
  /** `m-f` is a position that a machine has fused, and `m-c` one from its configuration. */
  readonly how: 'm-f' | 'm-c';
  readonly point: GeoPoint;
  readonly errorMetres: number | undefined;
  readonly callsign: string;
  readonly remarks: string;
  readonly shape: object;
  /** When something that is over began. Such a marker is stale on arrival. */
  readonly pastSeconds?: number | undefined;
}

type Placing = Pick<Marker, 'how' | 'point' | 'errorMetres' | 'shape'> & { near: string; note: string };

const UNKNOWN = '9999999.0';
/** A marker that is not renewed for this long goes stale, as when the station dies. */
export const STALE_SECONDS = 30;
/** An older position or bearing no longer says where the drone is. */
const FRESH_SECONDS = 10;
const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const builder = new XmlBuilder({
  ignoreAttributes: false,
  attributeNamePrefix: '_',
  suppressEmptyNode: true,
  suppressBooleanAttributes: false,
});

/** There is none if neither the drone, nor its sensors, nor the station has a position. */
export function droneMarker(incident: StationIncident, present: Present, rangeMetres: number): Marker | undefined {
  const placing = placingOf(incident, present.status, rangeMetres);
  if (!placing) return undefined;
  const { near, note, ...place } = placing;
  const isLate = isOldNews(incident, present.nowSeconds);
  const over = isLate ? 'late' : incident.state === 'ended' ? 'ended' : undefined;
  return {
    ...place,
    uid: `lapwing.drone.${incident.id}`,
    type: 'a-u-A-M-H-Q',
    callsign: `Drone${near}${over ? ` (${over})` : ''}`,
    remarks: `${note} Score ${incident.score.toFixed(2)}: ${incident.reasons.join('; ')}`,
    pastSeconds: over && incident.startSeconds,
  };
}

/** One for each place that has sensors. */
export function sensorMarkers({ name, position, sources }: StationStatus): Marker[] {
  const places = new Map<string, { point: GeoPoint; there: SourceState[] }>();
  for (const source of sources) {
    const point = source.position ?? (source.node === undefined ? position : undefined);
    if (!point) continue;
    const key = `${point.latitudeDegrees},${point.longitudeDegrees}`;
    places.set(key, { point, there: [...(places.get(key)?.there ?? []), source] });
  }
  return [...places].map(([key, { point, there }]) => ({
    uid: `lapwing.sensor.${idOf(name)}.${key}`,
    type: 'a-f-G-E-S',
    how: 'm-c',
    point,
    errorMetres: undefined,
    callsign: `${there[0]!.node ?? name}${there.every(({ status }) => status === 'seeing') ? '' : ' (blind)'}`,
    remarks: there.map((source) => `${source.name}: ${source.problem ?? source.status}`).join('; '),
    shape: {},
  }));
}

export function xmlOf(marker: Marker, nowSeconds: number): string {
  const { uid, type, how, point, errorMetres, callsign, remarks, shape, pastSeconds } = marker;
  const stamp = (seconds: number): string => new Date(1000 * seconds).toISOString();
  const event = {
    ...{ _version: '2.0', _uid: uid, _type: type, _how: how },
    _time: stamp(nowSeconds),
    _start: stamp(Math.min(nowSeconds, pastSeconds ?? nowSeconds)),
    _stale: stamp(pastSeconds === undefined ? nowSeconds + STALE_SECONDS : nowSeconds),
    point: {
      _lat: point.latitudeDegrees.toFixed(7),
      _lon: point.longitudeDegrees.toFixed(7),
      _hae: UNKNOWN,
      _ce: errorMetres?.toFixed(1) ?? UNKNOWN,
      _le: UNKNOWN,
    },
    detail: { contact: { _callsign: callsign }, ...shape, remarks: remarks.slice(0, 500) },
  };
  return `<?xml version="1.0" encoding="UTF-8"?>\n${builder.build({ event }).replace(NOT_XML, '\ufffd')}`;
}

function placingOf(incident: StationIncident, status: StationStatus, rangeMetres: number): Placing | undefined {
  const isFresh = ({ timeSeconds }: { timeSeconds: number }): boolean =>
    incident.endSeconds - timeSeconds <= FRESH_SECONDS;
  const { position } = incident;
  if (position && isFresh(position)) {
    const { semiMajorMetres, semiMinorMetres, orientationDegrees } = position;
    const ellipse = {
      _major: semiMajorMetres.toFixed(1),
      _minor: semiMinorMetres.toFixed(1),
      _angle: degrees(orientationDegrees),
    };
    const note = 'Position from crossed bearings, with its 95% error.';
    // ATAK keeps a marker's earlier wedge until it is sent another, so it gets an empty one.
    const shape = { shape: { ellipse }, sensor: { _azimuth: 0, _fov: 0, _range: 0 } };
    return { how: 'm-f', point: position, errorMetres: semiMajorMetres, shape, near: '', note };
  }
  const at = (name: string, point: GeoPoint, wedge?: SourceState['view']): Placing => ({
    how: 'm-c',
    point,
    errorMetres: undefined,
    shape: wedge
      ? { sensor: { _azimuth: degrees(wedge.azimuthDegrees), _fov: degrees(wedge.widthDegrees), _range: rangeMetres } }
      : {},
    near: ` near ${name}`,
    note: `Position unknown: the marker stands at ${name}${wedge ? ', and the wedge shows the direction only' : ''}.`,
  });
  const [bearing] = incident.bearings
    .filter((one) => one.from && isFresh(one))
    .sort((a, b) => a.deviationDegrees - b.deviationDegrees);
  if (bearing) {
    // Two deviations each way hold the drone 95% of the time.
    const widthDegrees = Math.min(359, Math.max(1, 4 * bearing.deviationDegrees));
    return at(bearing.source, bearing.from!, { azimuthDegrees: bearing.azimuthDegrees, widthDegrees });
  }
  for (const witness of incident.witnesses.toSorted((a, b) => b.lastSeconds - a.lastSeconds)) {
    const source = status.sources.find(({ name }) => name === witness.source);
    const point = source?.position ?? (source?.node === undefined ? status.position : undefined);
    if (source && point) return at(source.name, point, source.view);
  }
  return status.position && at(status.name, status.position);
}

/** From 0 to under 360, as the schema wants. */
function degrees(angle: number): string {
  return compassDegrees(Math.round(10 * angle) / 10).toFixed(1);
}
