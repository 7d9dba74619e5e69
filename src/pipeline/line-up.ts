// Puts the recordings of a scene on one clock, which starts with the first of them.

import type { Sensor } from '../core/evidence.js';
import { SENSORS } from '../core/evidence.js';
import { type Offsets, offsetOf } from './scene-files.js';

export type SensorClock = readonly [
  sensor: Sensor,
  declared: { readonly beganUnixSeconds: number | undefined; readonly durationSeconds: number | undefined },
];

/** Any offset that is given overrules all that the files say. */
export function lineUp(
  recordings: readonly SensorClock[],
  offsets: Offsets,
): { startOf: (sensor: Sensor) => number; notes: string[] } {
  if (SENSORS.some((sensor) => offsets[`${sensor}OffsetSeconds`] !== undefined))
    return { startOf: (sensor) => offsetOf(sensor, offsets) - offsetOf(recordings[0]![0], offsets), notes: [] };
  const [first, ...others] = recordings.filter(([, { beganUnixSeconds }]) => beganUnixSeconds !== undefined);
  const starts = new Map<Sensor, number>();
  const notes: string[] = [];
  for (const [sensor, { beganUnixSeconds, durationSeconds = 0 }] of others) {
    const [firstSensor, firstClock] = first!;
    const laterSeconds = beganUnixSeconds! - firstClock.beganUnixSeconds!;
    if (laterSeconds === 0) continue;
    const stated = `${sensor} began ${Math.abs(laterSeconds).toFixed(1)} s ${laterSeconds > 0 ? 'after' : 'before'} ${firstSensor}`;
    // Recordings of one scene overlap. If they seem not to, a clock was wrong, or a file is stamped with when it was copied.
    const overlaps = laterSeconds > -durationSeconds && laterSeconds < (firstClock.durationSeconds ?? 0);
    if (overlaps) starts.set(sensor, laterSeconds);
    const assumption = overlaps ? `${stated}, as the files say` : `they began together, though the files say ${stated}`;
    notes.push(`Assumed ${assumption}; --${sensor}-offset sets it.`);
  }
  return { startOf: (sensor) => starts.get(sensor) ?? 0, notes };
}
