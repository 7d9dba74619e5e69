// Moves reports and incidents from one clock to another.
import type { SensorReport, StationIncident } from '../types.js';

export function shiftReport(report: SensorReport, bySeconds: number): SensorReport {
  if (bySeconds === 0) return report;
  const shift = <Sensed extends { timeSeconds: number; sinceSeconds: number }>(sensed: Sensed): Sensed => ({
    ...later(sensed, bySeconds),
    sinceSeconds: sensed.sinceSeconds + bySeconds,
  });
  return {
    ...later(report, bySeconds),
    evidence: report.evidence.map(shift),
    cues: report.cues.map(shift),
    bearings: report.bearings.map((bearing) => later(bearing, bySeconds)),
  };
}

export function shiftIncident(incident: StationIncident, bySeconds: number): StationIncident {
  return {
    ...incident,
    startSeconds: incident.startSeconds + bySeconds,
    alertedSeconds: incident.alertedSeconds + bySeconds,
    endSeconds: incident.endSeconds + bySeconds,
    witnesses: incident.witnesses.map((witness) => ({
      ...witness,
      sinceSeconds: witness.sinceSeconds + bySeconds,
      lastSeconds: witness.lastSeconds + bySeconds,
    })),
    bearings: incident.bearings.map((bearing) => later(bearing, bySeconds)),
    position: incident.position && later(incident.position, bySeconds),
  };
}

function later<Timed extends { timeSeconds: number }>(timed: Timed, bySeconds: number): Timed {
  return { ...timed, timeSeconds: timed.timeSeconds + bySeconds };
}
