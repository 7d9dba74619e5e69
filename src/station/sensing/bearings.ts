// Turns one source's evidence into bearings, by whichever means its geometry allows. See docs/bearings.md.
import { compassDegrees, degreesOf, radiansOf } from '../../core/angles.js';
import type { Bearing, Direction, GeoPoint } from '../../core/bearing.js';
import type { IqChunk } from '../../core/iq.js';
import { directionInPicture, type PictureSize } from '../../fusion/bearings/camera.js';
import type { SensorStep } from '../../fusion/fusion.js';
import type { SourceState } from '../types.js';
import type { Geometry } from './geometry-config.js';
import { RadioDirections } from './radio-directions.js';
import { SoundDirections } from './sound-directions.js';

/** Give it each chunk just before the detector gets it, and each step as it comes. Times are on the chunks' clock. */
export interface BearingMeter {
  /** How many channels of sound or radio it needs. A camera's has none. */
  readonly channelCount: number;
  hear(channels: readonly Float32Array[], rateHz: number): void;
  receive(chunk: IqChunk): void;
  bearingsOf(step: SensorStep, pictureSize?: PictureSize): Bearing[];
}

export type TimedDirection = Direction & Pick<Bearing, 'timeSeconds'>;

/** A wedge of two deviations each way would cover a third of the horizon. */
const WORST_DEVIATION_DEGREES = 30;

export function bearingMeterFor(
  source: Geometry & { readonly name: string },
  stationPosition: GeoPoint | undefined,
): BearingMeter | undefined {
  const { name, sensor, pose, array, sectors, position: from = stationPosition } = source;
  const mount = pose ?? array ?? sectors;
  if (!mount) return undefined;
  const sound = array && sensor === 'audio' ? new SoundDirections(name, array) : undefined;
  const antennas = sensor === 'rf' ? (array ?? sectors) : undefined;
  const radio = antennas && new RadioDirections(name, antennas);
  const directionsOf = (step: SensorStep, picture: PictureSize | undefined): TimedDirection[] =>
    (sound ?? radio)?.directionsOf(step) ??
    step.evidence.flatMap(({ box, timeSeconds }) =>
      pose && picture && box ? [{ ...directionInPicture(pose, picture, box), timeSeconds }] : [],
    );
  const bearingOf = (direction: TimedDirection): Bearing => {
    // A mount that is not quite level turns a steep ray further than a low one.
    const mountDegrees = mount.deviationDegrees / Math.cos(radiansOf(direction.elevationDegrees ?? 0));
    return {
      ...direction,
      source: name,
      azimuthDegrees: compassDegrees(direction.azimuthDegrees + (array?.azimuthDegrees ?? 0)),
      deviationDegrees: Math.hypot(direction.deviationDegrees, mountDegrees),
      from,
    };
  };
  return {
    channelCount: array?.elements.length ?? sectors?.antennas.length ?? 0,
    hear: (channels, rateHz) => sound?.hear(channels, rateHz),
    receive: (chunk) => radio?.receive(chunk),
    bearingsOf: (step, pictureSize) =>
      directionsOf(step, pictureSize)
        .map(bearingOf)
        .filter(({ deviationDegrees }) => deviationDegrees <= WORST_DEVIATION_DEGREES),
  };
}

/** What a camera covers along the middle of its picture. Tilting it widens that. */
export function viewOf({ pose }: Geometry): SourceState['view'] {
  if (!pose) return undefined;
  const half = Math.atan2(Math.tan(radiansOf(pose.fieldOfViewDegrees / 2)), Math.cos(radiansOf(pose.tiltDegrees)));
  return { azimuthDegrees: compassDegrees(pose.azimuthDegrees), widthDegrees: 2 * degreesOf(half) };
}
