import type { VNode } from 'preact';
import { centreOf } from '../../src/core/box.js';
import type { TrackRecord } from '../../src/station/http/wire.js';
import type { Size } from '../parts/picture.js';
import { colourOf, TrackBoxes } from '../parts/track-boxes.js';
import { boxOf, pointAt } from './track-at.js';

const TRAIL_SECONDS = 5;

interface Props {
  readonly paths: readonly TrackRecord[];
  readonly timeSeconds: number;
  readonly size: Size;
}

/** Each track's box at that moment, and the way that it came. */
export function ReplayTracks({ paths, timeSeconds, size }: Props): VNode {
  const present = paths.flatMap(({ track, alarming, points }) => {
    const point = pointAt(points, timeSeconds);
    if (!point) return [];
    const past = points.filter(({ time }) => time <= timeSeconds && time > timeSeconds - TRAIL_SECONDS);
    const trail = past.map((each) => centreOf(boxOf(each))).map(({ x, y }) => `${x},${y}`);
    return { track, isAlarming: alarming, class: point.class, score: point.score, box: boxOf(point), trail };
  });
  return (
    <>
      <svg class="trails" viewBox={`0 0 ${size.width} ${size.height}`} aria-hidden="true">
        {present.map((mark) => (
          <polyline key={mark.track} points={mark.trail.join(' ')} stroke={colourOf(mark.class)} />
        ))}
      </svg>
      <TrackBoxes marks={present} size={size} />
    </>
  );
}
