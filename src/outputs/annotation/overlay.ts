// What is drawn on a frame, and where.
import { areaOf, type Box, boxAround, centreOf, intersect } from '../../core/box.js';
import type { Detection, Health, Incident } from '../../core/evidence.js';
import { clamp, sum } from '../../core/numbers.js';
import { type Colour, PALETTE } from '../palette.js';
import type { Canvas } from './canvas.js';
import { TEXT_HEIGHT_DOTS, typeset } from './dot-font.js';

export type Notice = Health | Incident;

const BLACK: Colour = [0, 0, 0];
const MIN_BOX_DOTS = 9;
const LABEL_PADDING_DOTS = 1;

export function drawOverlay(canvas: Canvas, detections: readonly Detection[], notices: readonly Notice[]): void {
  // Even, because H.264 keeps one colour for each two by two pixels.
  const dot = 2 * Math.max(1, Math.round(Math.max(canvas.width, canvas.height) / 960));
  const byScore = detections.toSorted((a, b) => b.score - a.score);
  const outlines = byScore.map(({ box }) => outlineAround(box, canvas.scale, dot));
  for (const [i, outline] of outlines.entries()) drawOutline(canvas, outline, dot, PALETTE[byScore[i]!.class]);

  const occupied = [...outlines];
  const label = (text: string, colour: Colour, places: (width: number, height: number) => Box[]): void => {
    const rows = typeset(text);
    const width = (rows[0]!.length + 2 * LABEL_PADDING_DOTS) * dot;
    const height = (TEXT_HEIGHT_DOTS + 2 * LABEL_PADDING_DOTS) * dot;
    const options = places(width, height).map((place) => keepInside(place, canvas));
    const overlaps = options.map((option) => sum(occupied.map((other) => areaOf(intersect(option, other)))));
    const place = options[overlaps.indexOf(Math.min(...overlaps))]!;
    occupied.push(place);
    drawLabel(canvas, place, rows, dot, colour);
  };

  for (const [line, notice] of notices.entries()) {
    const isIncident = notice.type === 'incident';
    const text = isIncident ? 'drone incident' : `${notice.sensor} ${notice.problem}`;
    label(text, isIncident ? PALETTE.drone : PALETTE.fault, (width, height) =>
      [line * height, canvas.height - (line + 1) * height].map((y) => ({ x: 0, y, width, height })),
    );
  }
  for (const [i, { track, class: name, score }] of byScore.entries()) {
    label(`#${track} ${name} ${score.toFixed(2)}`, PALETTE[name], (width, height) =>
      beside(outlines[i]!, width, height),
    );
  }
}

/** Clear of the target, and never too small to find, so that a target of two pixels is neither hidden nor lost. */
function outlineAround(box: Box, scale: number, dot: number): Box {
  const { x, y } = centreOf(box);
  const side = (pixels: number): number => Math.max(pixels * scale + 3 * dot, MIN_BOX_DOTS * dot);
  const outline = boxAround({ x: x * scale, y: y * scale }, side(box.width), side(box.height));
  const [left, top] = [even(outline.x), even(outline.y)];
  return {
    x: left,
    y: top,
    width: even(outline.x + outline.width) - left,
    height: even(outline.y + outline.height) - top,
  };
}

function beside(outline: Box, width: number, height: number): Box[] {
  const [right, bottom] = [outline.x + outline.width, outline.y + outline.height];
  return [
    { x: outline.x, y: outline.y - height },
    { x: outline.x, y: bottom },
    { x: right - width, y: outline.y - height },
    { x: right - width, y: bottom },
    { x: right, y: outline.y },
    { x: outline.x - width, y: outline.y },
  ].map((corner) => ({ ...corner, width, height }));
}

function keepInside(box: Box, canvas: Canvas): Box {
  return { ...box, x: clamp(box.x, 0, canvas.width - box.width), y: clamp(box.y, 0, canvas.height - box.height) };
}

function drawOutline(canvas: Canvas, { x, y, width, height }: Box, dot: number, colour: Colour): void {
  canvas.fill({ x, y, width, height: dot }, colour);
  canvas.fill({ x, y: y + height - dot, width, height: dot }, colour);
  canvas.fill({ x, y, width: dot, height }, colour);
  canvas.fill({ x: x + width - dot, y, width: dot, height }, colour);
}

function drawLabel(canvas: Canvas, place: Box, rows: readonly string[], dot: number, colour: Colour): void {
  canvas.fill(place, colour);
  for (const [row, marks] of rows.entries()) {
    for (const run of marks.matchAll(/#+/g)) {
      const x = place.x + (run.index + LABEL_PADDING_DOTS) * dot;
      const y = place.y + (row + LABEL_PADDING_DOTS) * dot;
      canvas.fill({ x, y, width: run[0].length * dot, height: dot }, BLACK);
    }
  }
}

function even(pixels: number): number {
  return 2 * Math.round(pixels / 2);
}
