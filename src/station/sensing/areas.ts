import { type Box, centreOf, type Point } from '../../core/box.js';
import { clamp } from '../../core/numbers.js';
import type { Size } from '../../sources/picture.js';
import type { Area } from '../types.js';

const EDGE = 1e-6;

/** Whether a box counts. Its centre decides. */
export function counts(box: Box, { width, height }: Size, areas: readonly Area[]): boolean {
  const { x, y } = centreOf(box);
  // A track at the edge can have its centre just outside the picture, and so outside a mask drawn up to the edge.
  const point = { x: clamp(x / width, EDGE, 1 - EDGE), y: clamp(y / height, EDGE, 1 - EDGE) };
  const around = areas.filter(({ points }) => encloses(points, point));
  if (around.some(({ kind }) => kind === 'mask')) return false;
  return around.length > 0 || areas.every(({ kind }) => kind === 'mask');
}

/** A ray to the right crosses the outline an odd number of times. */
function encloses(corners: readonly Point[], { x, y }: Point): boolean {
  const crossings = corners.filter((to, place) => {
    const from = corners.at(place - 1)!;
    return from.y > y !== to.y > y && x < from.x + ((y - from.y) * (to.x - from.x)) / (to.y - from.y);
  });
  return crossings.length % 2 === 1;
}
