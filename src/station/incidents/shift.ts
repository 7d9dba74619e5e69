// Moves reports and incidents from one clock to another.
import { allDelayed, delayed } from '../../pipeline/delay.js';
import type { SensorReport, StationIncident } from '../types.js';

export function shiftReport(report: SensorReport, bySeconds: number): SensorReport {
  if (bySeconds === 0) return report;
  return {
    ...delayed(report, bySeconds),
    evidence: allDelayed(report.evidence, bySeconds),
    cues: allDelayed(report.cues, bySeconds),
    bearings: allDelayed(report.bearings, bySeconds),
  };
}

export function shiftIncident(incident: StationIncident, bySeconds: number): StationIncident {
  return {
    ...delayed(incident, bySeconds),
    witnesses: allDelayed(incident.witnesses, bySeconds),
    bearings: allDelayed(incident.bearings, bySeconds),
    position: incident.position && delayed(incident.position, bySeconds),
  };
}
