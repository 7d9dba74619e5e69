export interface Point {
  readonly x: number;
  readonly y: number;
}

/** Displayed pixels from the top-left corner: the first pixel covers 0 to 1, and its centre is at 0.5. */
export interface Box extends Point {
  readonly width: number;
  readonly height: number;
}

export function centreOf(box: Box): Point {
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

export function boxAround(centre: Point, width: number, height: number): Box {
  return { x: centre.x - width / 2, y: centre.y - height / 2, width, height };
}

export function distanceBetween(a: Point, b: Point): number {
  return Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
}

export function contains(box: Box, point: Point): boolean {
  return point.x >= box.x && point.x <= box.x + box.width && point.y >= box.y && point.y <= box.y + box.height;
}

/** The part that two boxes share; it has no area when they are apart. */
export function intersect(a: Box, b: Box): Box {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.max(0, Math.min(a.x + a.width, b.x + b.width) - x);
  const height = Math.max(0, Math.min(a.y + a.height, b.y + b.height) - y);
  return { x, y, width, height };
}

export function areaOf(box: Box): number {
  return box.width * box.height;
}

export function intersectionOverUnion(a: Box, b: Box): number {
  const shared = areaOf(intersect(a, b));
  return shared === 0 ? 0 : shared / (areaOf(a) + areaOf(b) - shared);
}

/** Whether a box lies on one of more than twice its area. */
export function isPartOf(part: Box, whole: Box): boolean {
  return areaOf(whole) > 2 * areaOf(part) && contains(whole, centreOf(part));
}
