import { InputError } from '../core/errors.js';
import type { Sensor } from '../core/evidence.js';
import { SENSORS } from '../core/evidence.js';

/** Files of one place and time, by the sensor that made each. */
export type Scene = { readonly [Name in Sensor]?: string | undefined };

/** When each sensor's recording began, on any one clock. The findings' times count from the first sensor's start. */
export type Offsets = { readonly [Name in Sensor as `${Name}OffsetSeconds`]?: number | undefined };

export interface SensorFile {
  readonly path: string;
  /** `undefined` leaves it to the content. */
  readonly sensor: Sensor | undefined;
}

export function supportedSensor(name: string): Sensor {
  const sensor = SENSORS.find((known) => known === name);
  if (!sensor) throw new InputError(`this version has no ${name} detector; it supports ${SENSORS.join(', ')}`);
  return sensor;
}

/** At least one, in the order of `SENSORS`. `sensor` is for a lone path. */
export function filesOf(input: string | Scene, sensor?: Sensor): SensorFile[] {
  if (typeof input === 'string') return [{ path: input, sensor: sensor && supportedSensor(sensor) }];
  for (const [name, path] of Object.entries(input)) if (path !== undefined) supportedSensor(name);
  const files = SENSORS.flatMap((name) => (input[name] === undefined ? [] : { path: input[name], sensor: name }));
  if (files.length === 0) throw new InputError(`a scene needs a file for one of ${SENSORS.join(', ')}`);
  return files;
}

export function offsetOf(sensor: Sensor, offsets: Offsets): number {
  return offsets[`${sensor}OffsetSeconds`] ?? 0;
}
