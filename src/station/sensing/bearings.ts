// Turns one source's evidence into bearings, by whichever means its geometry allows.
import type { Bearing, GeoPoint } from '../../core/bearing.js';
import type { IqChunk } from '../../core/iq.js';
import type { SensorStep } from '../../fusion/fusion.js';
import type { SourceState } from '../types.js';
import type { Geometry } from './geometry-config.js';

export interface PictureSize {
  readonly width: number;
  readonly height: number;
}

/** Give it each chunk just before the detector gets it, and each step as it comes. Times are on the chunks' clock. */
export interface BearingMeter {
  /** How many channels of sound or radio it needs. A camera's has none. */
  readonly channelCount: number;
  hear(channels: readonly Float32Array[], rateHz: number): void;
  receive(chunk: IqChunk): void;
  bearingsOf(step: SensorStep, pictureSize?: PictureSize): Bearing[];
}

export function bearingMeterFor(
  _source: Geometry & { readonly name: string },
  _stationPosition: GeoPoint | undefined,
): BearingMeter | undefined {
  return undefined;
}

export function viewOf({ pose }: Geometry): SourceState['view'] {
  return pose && { azimuthDegrees: pose.azimuthDegrees, widthDegrees: pose.fieldOfViewDegrees };
}
