// Chooses where to look next: the view that holds most of the chance that earlier looks have left.
import { type Aim, radiansOf, turnDegrees, unitVectorOf, type Vector } from '../../core/angles.js';
import { dot } from '../../core/numbers.js';
import type { Sector } from './sector.js';

export interface Optics {
  readonly fieldOfViewDegrees: number;
  /** The picture's height over its width. */
  readonly aspect: number;
  /** The band in which drones are expected. */
  readonly elevationDegrees: readonly [number, number];
}

/** A drone nearer the edge than this share may leave before it has been judged. */
const USEFUL_SHARE = 0.92;
/** How often one look misses a drone that is in view. */
const MISS_CHANCE = 0.1;
/** Steps of the grid each way from the middle of the sector, and up the band. */
const [COLUMNS, ROWS] = [12, 12];

/** Reflections make bearings worse than they claim, so the search reaches at least 30 degrees each way. */
export function covers(sector: Sector, { azimuthDegrees }: Aim): boolean {
  return Math.abs(turnDegrees(sector.azimuthDegrees, azimuthDegrees)) <= reachDegrees(sector);
}

export function nextLook(sector: Sector, earlier: readonly Aim[], optics: Optics): Aim {
  const earlierViews = earlier.map((look) => viewFrom(look, optics));
  const cells = cellsOf(sector, optics).map(({ direction, chance }) => {
    const vector = unitVectorOf(direction);
    const lookCount = earlierViews.filter((outwardness) => outwardness(vector) < USEFUL_SHARE).length;
    return { direction, vector, chance: chance * MISS_CHANCE ** lookCount };
  });
  let best = { direction: cells[0]!.direction, worth: 0 };
  for (const { direction } of cells) {
    const outwardness = viewFrom(direction, optics);
    let worth = 0;
    for (const { vector, chance } of cells) {
      const share = outwardness(vector) / USEFUL_SHARE;
      // Among views that hold as much, the one with the likely part in its middle wins.
      if (share < 1) worth += chance * (share < 0.5 ? 1.05 : 1);
    }
    if (worth > best.worth) best = { direction, worth };
  }
  return best.direction;
}

/** How far out in the picture a direction falls: 0 in the middle, and 1 at the edge. */
function viewFrom(look: Aim, { fieldOfViewDegrees, aspect }: Optics): (vector: Vector) => number {
  const ahead = unitVectorOf(look);
  const right = unitVectorOf({ azimuthDegrees: look.azimuthDegrees + 90, elevationDegrees: 0 });
  const up = unitVectorOf({ ...look, elevationDegrees: look.elevationDegrees + 90 });
  const halfWidth = Math.tan(radiansOf(fieldOfViewDegrees / 2));
  return (vector) => {
    const offset = Math.max(Math.abs(dot(vector, right)), Math.abs(dot(vector, up)) / aspect);
    return offset / (halfWidth * Math.max(0, dot(vector, ahead)));
  };
}

function reachDegrees({ deviationDegrees }: Sector): number {
  return Math.min(180, Math.max(30, 3 * deviationDegrees));
}

function cellsOf(sector: Sector, optics: Optics): { direction: Aim; chance: number }[] {
  const { azimuthDegrees, elevationDegrees, deviationDegrees } = sector;
  // Student's t with 3 degrees of freedom, for its long tails.
  const chanceAt = (offDegrees: number): number => (1 + (offDegrees / Math.max(2, deviationDegrees)) ** 2 / 3) ** -2;
  const [low, high] =
    elevationDegrees === undefined
      ? optics.elevationDegrees
      : [Math.max(Math.min(0, optics.elevationDegrees[0]), elevationDegrees - 24), Math.min(90, elevationDegrees + 24)];
  const cells = [];
  for (let column = -COLUMNS; column <= COLUMNS; column++) {
    const across = (reachDegrees(sector) * column) / COLUMNS;
    for (let row = 0; row <= ROWS; row++) {
      const up = low + ((high - low) * row) / ROWS;
      const chance = chanceAt(across) * (elevationDegrees === undefined ? 1 : chanceAt(up - elevationDegrees));
      cells.push({ direction: { azimuthDegrees: azimuthDegrees + across, elevationDegrees: up }, chance });
    }
  }
  return cells;
}
