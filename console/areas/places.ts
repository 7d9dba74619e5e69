// Places on a picture, as shares of its width and height.
import type { Point } from '../../src/core/box.js';
import { clamp } from '../../src/core/numbers.js';
import { percent } from '../parts/ticks.js';

const STEP = 0.01;
const LONG_STEP = 0.1;
const ARROWS: Readonly<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

export function pointedAt({ clientX, clientY }: MouseEvent, picture: Element): Point {
  const { left, top, width, height } = picture.getBoundingClientRect();
  return inside((clientX - left) / width, (clientY - top) / height);
}

/** Where an arrow key takes it. Any other key gives nothing. */
export function nudged({ x, y }: Point, event: KeyboardEvent): Point | undefined {
  const arrow = ARROWS[event.key];
  if (!arrow) return undefined;
  event.preventDefault();
  const step = event.shiftKey ? LONG_STEP : STEP;
  return inside(x + step * arrow.x, y + step * arrow.y);
}

export const placeStyle = ({ x, y }: Point): Record<string, string> => ({ left: percent(x), top: percent(y) });
export const placeWords = ({ x, y }: Point): string => `${Math.round(100 * x)}% across, ${Math.round(100 * y)}% down`;

function inside(x: number, y: number): Point {
  const share = (value: number): number => Number(clamp(value, 0, 1).toFixed(4));
  return { x: share(x), y: share(y) };
}
