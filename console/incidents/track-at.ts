import type { Box } from '../../src/core/box.js';
import type { TrackRecord } from '../../src/station/http/wire.js';

type TrackPoint = TrackRecord['points'][number];

/** Points further apart than this mean that the track was not seen between them. */
const LONGEST_GAP_SECONDS = 1;
const LINGER_SECONDS = 0.15;

export const boxOf = ({ box: [x, y, width, height] }: TrackPoint): Box => ({ x, y, width, height });

/** Where a track was at that time. Not every frame has a stored point, so it may lie between two. */
export function pointAt(points: readonly TrackPoint[], timeSeconds: number): TrackPoint | undefined {
  const index = points.findLastIndex(({ time }) => time <= timeSeconds);
  const [before, after] = [points[index], points[index + 1]];
  if (!before || !after || after.time - before.time > LONGEST_GAP_SECONDS) {
    return [before, after].find((point) => point && Math.abs(point.time - timeSeconds) <= LINGER_SECONDS);
  }
  const share = (timeSeconds - before.time) / (after.time - before.time);
  const box = before.box.map((value, at) => value + share * (after.box[at]! - value)) as TrackPoint['box'];
  return { ...before, time: timeSeconds, box };
}
