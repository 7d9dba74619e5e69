// Turns an incident's track points, and an operator's mark, into MOTChallenge rows for one clip.
import type { Box } from '../../../core/box.js';
import { isWitness, type TrackPoint } from '../../store/track-points.js';
import type { Media, StoredIncident } from '../../types.js';
import type { ClipFrames } from './clip-frames.js';

/** A clip's timestamps are rounded, but a box from further off than this may have moved. */
const MAX_OFFSET_SECONDS = 0.02;

/**
 * In a true incident the tracks that raised it are drones. The mark says nothing of other tracks, or of frames in which
 * the drone was not tracked, so those are regions that are not scored. In a false incident there is no drone, and only
 * what was taken for a bird or an aircraft is not scored. `undefined` if a true incident has no drone in this clip.
 */
export function labelRows(
  incident: StoredIncident,
  clip: Media,
  frames: ClipFrames,
  points: readonly TrackPoint[],
): string[] | undefined {
  const picture = clip.picture ?? frames;
  const [scaleX, scaleY] = [frames.width / picture.width, frames.height / picture.height];
  const whole = { x: 0, y: 0, width: picture.width, height: picture.height };
  const row = (frame: number, track: number, { x, y, width, height }: Box, isScored: boolean): string => {
    // The format counts frames and pixels from 1.
    const box = [x * scaleX + 1, y * scaleY + 1, width * scaleX, height * scaleY].map((value) => value.toFixed(2));
    return [frame + 1, track, ...box, Number(isScored), 1, 1].join(',');
  };
  const raisedIt = ({ track }: TrackPoint): boolean => isWitness(incident, clip.source, track);
  const byFrame = pointsByFrame(points, clip.startSeconds, frames.timesSeconds);

  if (incident.mark === 'false') {
    return byFrame.flatMap((seen, frame) =>
      seen.filter((point) => !raisedIt(point) && point.class !== 'drone').map((point) => row(frame, -1, point, false)),
    );
  }
  if (!byFrame.some((seen) => seen.some(raisedIt))) return undefined;
  return byFrame.flatMap((seen, frame) =>
    seen.some(raisedIt)
      ? seen.map((point) => row(frame, point.track, point, raisedIt(point)))
      : row(frame, -1, whole, false),
  );
}

/** `points` are in order of time. A frame gets one point of a track at most. */
function pointsByFrame(points: readonly TrackPoint[], startSeconds: number, times: readonly number[]): TrackPoint[][] {
  const byFrame = times.map(() => new Map<number, TrackPoint>());
  const offset = (point: TrackPoint, frame: number): number =>
    Math.abs(point.timeSeconds - startSeconds - times[frame]!);
  let frame = 0;
  for (const point of points) {
    while (frame + 1 < times.length && offset(point, frame + 1) <= offset(point, frame)) frame++;
    if (offset(point, frame) > MAX_OFFSET_SECONDS || Math.min(point.width, point.height) < 0.5) continue;
    const rival = byFrame[frame]!.get(point.track);
    if (!rival || offset(point, frame) < offset(rival, frame)) byFrame[frame]!.set(point.track, point);
  }
  return byFrame.map((tracks) => [...tracks.values()]);
}
