// The labelled frames that training draws patches from, held in memory up to a budget.
import { type Candidate, CandidateFinder, type Polarity } from '../../camera/candidates.js';
import { RECIPES } from '../../camera/recipes.js';
import { REFERENCE_SECONDS, Scene } from '../../camera/scene.js';
import { SENSOR_TRAITS } from '../../camera/sensors.js';
import { type Box, boxAround, centreOf, contains, type Point } from '../../core/box.js';
import type { CameraSensor } from '../../core/evidence.js';
import { clamp, sum } from '../../core/numbers.js';
import type { Plane } from '../../dsp/plane.js';
import type { Label } from '../datasets/recording.js';
import type { Clip } from './labelled-frames.js';
import type { TrainingProfile } from './profiles.js';

export interface Picture {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8ClampedArray;
  /** The next level of its pyramid, kept where wide patches are read often. */
  readonly half?: Picture | undefined;
}

export interface Moment extends Picture {
  readonly timeSeconds: number;
  /** See `View.offset`. */
  readonly offset: Point;
  readonly labels: readonly Label[];
  /** Candidates that are no labelled target. */
  readonly clutter: readonly Candidate[];
  /** Earlier moments, as old as the detector's reference view can be. */
  readonly references: readonly Moment[];
}

export interface Footage {
  readonly name: string;
  /** Of its targets. */
  readonly polarity: Polarity;
  readonly moments: readonly Moment[];
}

export type Sampling = Pick<TrainingProfile, 'spacingSeconds' | 'budgetBytes' | 'candidates'>;

/** Moments are kept or dropped in runs of this length, so that those kept still have their references. */
const RUN_SECONDS = 2;

export async function loadFootage(
  recordings: readonly Clip[],
  sensor: CameraSensor,
  sampling: Sampling,
  onProgress: (done: number) => void,
): Promise<Footage[]> {
  let runs: { readonly recording: Clip; readonly number: number; readonly moments: Moment[] }[] = [];
  let [runCount, keepEvery, bytes] = [0, 1, 0];
  for (const [done, recording] of recordings.entries()) {
    onProgress(done);
    let moments: Moment[] = [];
    let runStartSeconds = -Infinity;
    for await (const moment of momentsOf(recording, sensor, sampling)) {
      if (moment.timeSeconds - runStartSeconds >= RUN_SECONDS) {
        runStartSeconds = moment.timeSeconds;
        moments = [];
        if (runCount % keepEvery === 0) runs.push({ recording, number: runCount, moments });
        runCount++;
      }
      const references = moments.filter(
        ({ timeSeconds }) => Math.abs((moment.timeSeconds - timeSeconds) / REFERENCE_SECONDS - 1.6) < 0.7,
      );
      moments.push({ ...moment, references });
      if (runs.at(-1)?.moments === moments) bytes += moment.pixels.length;
      if (bytes > sampling.budgetBytes) {
        keepEvery *= 2;
        runs = runs.filter(({ number }) => number % keepEvery === 0);
        bytes = sum(runs.flatMap((run) => run.moments.map(({ pixels }) => pixels.length)));
      }
    }
  }
  const kept = new Map<Clip, Moment[]>();
  for (const { recording, moments } of runs) kept.set(recording, (kept.get(recording) ?? []).concat(moments));
  return [...kept].map(([{ name }, moments]) => {
    const polarity =
      SENSOR_TRAITS[sensor].hasPolarity &&
      sum(moments.flatMap((moment) => moment.labels.map(({ box }) => Math.sign(brightnessOf(moment, box))))) < 0
        ? -1
        : 1;
    const isTarget = (moment: Moment, candidate: Candidate): boolean =>
      candidate.polarity === polarity &&
      moment.labels.some(({ box }) => contains(boxAround(centreOf(box), box.width + 4, box.height + 4), candidate));
    return {
      name,
      polarity,
      moments: moments.map((moment) => ({
        ...moment,
        clutter: moment.clutter.filter((candidate) => !isTarget(moment, candidate)),
      })),
    };
  });
}

async function* momentsOf(
  recording: Clip,
  sensor: CameraSensor,
  sampling: Sampling,
): AsyncGenerator<Omit<Moment, 'references'>> {
  const scene = new Scene(true);
  const { hasPolarity, seesSurroundings } = SENSOR_TRAITS[sensor];
  const finder = new CandidateFinder(RECIPES.default.saliency, hasPolarity);
  let lastSeconds = -Infinity;
  for await (const frame of recording.frames()) {
    const views = scene.advance(frame);
    const { labels, ignored = [] } = frame;
    if (!labels || frame.timeSeconds - lastSeconds < sampling.spacingSeconds) continue;
    lastSeconds = frame.timeSeconds;
    const { pyramid, offset, timeSeconds } = views.current;

    const clutter = finder
      .find(views, sampling.candidates)
      .filter((candidate) => !ignored.some((box) => contains(box, candidate)));
    yield {
      ...toPicture(seesSurroundings ? pyramid.levels : pyramid.levels.slice(0, 1)),
      timeSeconds,
      offset,
      labels,
      clutter,
    };
  }
  scene.close();
}

function toPicture(levels: readonly Plane[]): Picture {
  const plane = levels[0]!;
  const { width, height } = plane;
  const pixels = new Uint8ClampedArray(width * height);
  for (let y = 0; y < height; y++) pixels.set(plane.workspace.view(plane.pointerTo(0, y), width), y * width);
  return { width, height, pixels, half: levels.length > 1 ? toPicture(levels.slice(1)) : undefined };
}

/** How much brighter the middle of a box is than its rim. */
function brightnessOf({ width, height, pixels }: Picture, box: Box): number {
  const centre = centreOf(box);
  const at = (across: number, down: number): number =>
    pixels[
      clamp(Math.floor(centre.y + down * box.height), 0, height - 1) * width +
        clamp(Math.floor(centre.x + across * box.width), 0, width - 1)
    ]!;
  return sum([-1, 0, 1].flatMap((x) => [-1, 0, 1].map((y) => at(x / 10, y / 10) - at(x / 2, y / 2))));
}
