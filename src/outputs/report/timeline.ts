// Lanes of bars over one time axis. A lane has a bounded number of bars, however long the recording.
import { CAMERA_CLASSES, type CameraClass, type Sensor } from '../../core/evidence.js';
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

/** Where a sensor's best score for a class is under this throughout, it gets no lane. */
const LEAST_SHOWN_SCORE = 0.5;
/** Two frames of a 9 Hz camera, so that an unbroken track shows no gaps. */
const SHORTEST_STEP_SECONDS = 0.25;

/** Each sensor's best score for each class over time. Pairs of steps merge as the recording grows. */
export class ScoreLanes {
  endSeconds = 0;
  private readonly traces = new Map<string, Float32Array>();
  private stepSeconds = SHORTEST_STEP_SECONDS;

  add(sensor: Sensor, name: CameraClass, startSeconds: number, endSeconds: number, score: number): void {
    if (endSeconds < 0) return;
    this.endSeconds = Math.max(this.endSeconds, endSeconds);
    while (endSeconds >= 2 * MAX_COLUMNS * this.stepSeconds) this.halve();
    const key = `${sensor} ${name}`;
    const trace = this.traces.get(key) ?? new Float32Array(2 * MAX_COLUMNS);
    this.traces.set(key, trace);
    const first = Math.floor(Math.max(0, startSeconds) / this.stepSeconds);
    for (let at = first; at === first || at * this.stepSeconds < endSeconds; at++)
      trace[at] = Math.max(trace[at]!, score);
  }

  /** Each of `sensors` has a lane for drones even if it sensed none. */
  lanes(sensors: readonly Sensor[], durationSeconds: number): Lane[] {
    const stepCount = durationSeconds / this.stepSeconds;
    const columns = clamp(Math.ceil(stepCount), 1, MAX_COLUMNS);
    return sensors.flatMap((sensor) =>
      CAMERA_CLASSES.flatMap((name) => {
        const heights = new Float32Array(columns);
        this.traces.get(`${sensor} ${name}`)?.forEach((score, step) => {
          const column = columnAt(step + 0.5, stepCount, columns);
          heights[column] = Math.max(heights[column]!, score);
        });
        const isShown = name === 'drone' || heights.some((height) => height >= LEAST_SHOWN_SCORE);
        return isShown ? { label: `${sensor}: ${name}`, tone: name, heights } : [];
      }),
    );
  }

  private halve(): void {
    for (const trace of this.traces.values()) {
      for (let at = 0; at < trace.length; at++) trace[at] = Math.max(trace[2 * at] ?? 0, trace[2 * at + 1] ?? 0);
    }
    this.stepSeconds *= 2;
  }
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
  return section(
    'Timeline',
    html`<div class="timeline">${lanes.map(laneRow)}${timeAxis(0, durationSeconds, clock)}</div>
<p class="muted">In a sensor's lane, height is its best score at that time.</p>`,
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
