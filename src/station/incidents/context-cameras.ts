// Chooses cameras to show the sky when only sound or radio has sensed a drone.

import { turnDegrees } from '../../core/angles.js';
import { isCamera } from '../../core/evidence.js';
import type { SourceState, StationIncident } from '../types.js';

const MOST_CONTEXT_CAMERAS = 2;
/** A camera that does not say where it points ranks behind those that face the bearing, and ahead of those that face away. */
const UNKNOWN_TURN_DEGREES = 90;

/** More local cameras to record: those that face a bearing most nearly, or else the first listed. */
export function contextCameras(
  { witnesses, bearings }: StationIncident,
  states: readonly SourceState[],
  isRecording: (name: string) => boolean,
): SourceState[] {
  if (witnesses.some(({ sensor }) => isCamera(sensor))) return [];
  const cameras = states.filter(({ sensor }) => isCamera(sensor));
  const ownBearings = bearings.filter(({ source }) => states.some(({ name }) => name === source));
  const turnOf = ({ view }: SourceState): number => {
    if (!view || ownBearings.length === 0) return UNKNOWN_TURN_DEGREES;
    const turns = ownBearings.map(({ azimuthDegrees }) => Math.abs(turnDegrees(view.azimuthDegrees, azimuthDegrees)));
    return Math.min(...turns) - view.widthDegrees / 2;
  };
  const wantedCount = MOST_CONTEXT_CAMERAS - cameras.filter(({ name }) => isRecording(name)).length;
  return cameras
    .filter(({ name, status }) => status === 'seeing' && !isRecording(name))
    .sort((a, b) => turnOf(a) - turnOf(b))
    .slice(0, Math.max(0, wantedCount));
}
