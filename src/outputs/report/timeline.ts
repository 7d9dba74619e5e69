// Lanes of bars over one time axis. A lane has a bounded number of bars, however long the recording.
import { CAMERA_CLASSES, type Detection } from '../../core/evidence.js';
import { clamp } from '../../core/numbers.js';
import type { PALETTE } from '../palette.js';
import { html, type Markup } from './markup.js';
import { section } from './page.js';
import { type Clock, clockTime } from './wording.js';

export interface Lane {
  readonly label: string;
  readonly tone: keyof typeof PALETTE;
  /** From 0 to 1, for equal steps from the start of the recording to its end. */
  readonly heights: Float32Array;
}

/** Few enough that one bar is a pixel wide on a phone. */
const MAX_COLUMNS = 240;

/** A lane for each class that was seen, holding its best score in each step. */
export async function classLanes(
  detections: AsyncIterable<Detection>,
  durationSeconds: number,
  frameCount: number,
): Promise<Lane[]> {
  // With fewer than two frames a step, an unbroken track would show gaps.
  const columns = clamp(frameCount >> 1, 1, MAX_COLUMNS);
  const lanes = CAMERA_CLASSES.map((name) => ({ label: name, tone: name, heights: new Float32Array(columns) }));
  for await (const { class: name, timeSeconds, score } of detections) {
    const { heights } = lanes[CAMERA_CLASSES.indexOf(name)]!;
    const column = columnAt(timeSeconds, durationSeconds, columns);
    heights[column] = Math.max(heights[column]!, score);
  }
  return lanes.filter(({ heights }) => heights.some((height) => height > 0));
}

/** A lane that is full wherever any of the spans touches it. */
export function spanLane(
  label: string,
  tone: Lane['tone'],
  spans: readonly { readonly startSeconds: number; readonly endSeconds: number }[],
  durationSeconds: number,
): Lane {
  const heights = new Float32Array(MAX_COLUMNS);
  const at = (seconds: number): number => columnAt(seconds, durationSeconds, MAX_COLUMNS);
  for (const span of spans) heights.fill(1, at(span.startSeconds), at(span.endSeconds) + 1);
  return { label, tone, heights };
}

export function timelineSection(lanes: readonly Lane[], durationSeconds: number, clock: Clock): Markup {
  const hasClasses = lanes.some(({ label, tone }) => label === tone);
  return section(
    'Timeline',
    html`<div class="timeline">${lanes.map(laneRow)}${timeAxis(0, durationSeconds, clock)}</div>
${hasClasses && html`<p class="muted">In a class's lane, height is the best score at that time.</p>`}`,
  );
}

export function timeAxis(startSeconds: number, endSeconds: number, clock: Clock = clockTime): Markup {
  const ticks = [startSeconds, (startSeconds + endSeconds) / 2, endSeconds].map(clock);
  return html`<div class="axis muted">${ticks.map((tick) => html`<span>${tick}</span>`)}</div>`;
}

export function laneRow({ label, tone, heights }: Lane): Markup {
  const steps = Array.from(heights, (height) => `V${Math.round(100 * (1 - height))}h1`);
  return html`<span>${label}</span>
<svg class="${tone}" role="img" aria-label="${label}" viewBox="0 0 ${heights.length} 100" preserveAspectRatio="none"><path d="M0 100${steps}V100z"/></svg>\n`;
}

function columnAt(seconds: number, durationSeconds: number, columns: number): number {
  return seconds < durationSeconds ? Math.floor((Math.max(0, seconds) / durationSeconds) * columns) : columns - 1;
}
