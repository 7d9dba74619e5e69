// Adds a sighting to an incident. Adding the same again changes nothing, so evidence can be replayed.
import type { Bearing } from '../../core/bearing.js';
import { locate } from '../../fusion/bearings/locate.js';
import { IncidentEngine } from '../../fusion/incidents.js';
import { EvenSample } from '../../pipeline/even-sample.js';
import type { StationIncident } from '../types.js';
import type { Sighting } from './lookout.js';

const MOST_LOCATING_SOURCES = 16;

/** The part of a sighting that lies between two times, if any does. */
export function partOf(sighting: Sighting, fromSeconds: number, toSeconds: number): Sighting | undefined {
  const { incident, cues, bearings } = sighting;
  const isWithin = ({ timeSeconds }: { timeSeconds: number }): boolean =>
    timeSeconds >= fromSeconds && timeSeconds < toSeconds;
  const witnesses = incident.witnesses
    .filter(({ sinceSeconds, lastSeconds }) => lastSeconds >= fromSeconds && sinceSeconds < toSeconds)
    .map((witness) => ({
      ...witness,
      sinceSeconds: Math.max(witness.sinceSeconds, fromSeconds),
      lastSeconds: Math.min(witness.lastSeconds, toSeconds),
    }));
  if (witnesses.length === 0) return undefined;
  const startSeconds = Math.max(incident.startSeconds, fromSeconds);
  const endSeconds = Math.min(incident.endSeconds, toSeconds);
  return {
    incident: { ...incident, startSeconds, endSeconds, witnesses },
    cues: cues.filter(isWithin),
    bearings: bearings.filter(isWithin),
  };
}

export function joined(host: StationIncident, { incident, bearings: newBearings }: Sighting): StationIncident {
  const engine = new IncidentEngine();
  engine.resume({
    ...host,
    startSeconds: Math.min(host.startSeconds, incident.startSeconds),
    endSeconds: Math.max(host.endSeconds, incident.endSeconds),
    witnesses: [...host.witnesses, ...incident.witnesses],
  });
  const known = [...host.bearings, ...newBearings];
  // Where they no longer cross, the last position stays, with its own time.
  const position = newBearings.length > 0 ? locate(spreadOf(known, newBearings)) : undefined;
  const { state, isLate } = host;
  const score = Math.max(host.score, incident.score);
  return { ...engine.current!, score, state, isLate, bearings: latestOf(known), position: position ?? host.position };
}

/** Of a crowd of sources, the bearings of a few from all sides. More would cost much and add little. */
function spreadOf(known: readonly Bearing[], fresh: readonly Bearing[]): Bearing[] {
  const azimuths = new Map(
    fresh.flatMap(({ source, azimuthDegrees, from }) => (from ? [[source, azimuthDegrees]] : [])),
  );
  if (azimuths.size <= MOST_LOCATING_SOURCES) return [...known];
  const chosen = new EvenSample<string>(MOST_LOCATING_SOURCES);
  for (const [source] of [...azimuths].sort(([, a], [, b]) => a - b)) chosen.add(source);
  return known.filter(({ source }) => chosen.items.includes(source));
}

/** A source that sees two drones at once keeps a bearing to each. */
function latestOf(bearings: readonly Bearing[]): Bearing[] {
  const latestSeconds = new Map<string, number>();
  for (const { source, timeSeconds } of bearings) {
    latestSeconds.set(source, Math.max(timeSeconds, latestSeconds.get(source) ?? -Infinity));
  }
  const latest = bearings.filter(({ source, timeSeconds }) => timeSeconds === latestSeconds.get(source));
  return [...new Map(latest.map((each) => [`${each.source} ${each.azimuthDegrees}`, each])).values()];
}
