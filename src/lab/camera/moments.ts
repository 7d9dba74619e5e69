// The labelled frames that training draws patches from, held in memory up to a budget.
import { type Candidate, CandidateFinder, type Polarity } from '../../camera/candidates.js';
import { RECIPES } from '../../camera/recipes.js';
import { REFERENCE_SECONDS, Scene } from '../../camera/scene.js';
import { type Box, boxAround, centreOf, contains, type Point } from '../../core/box.js';
import { clamp, sum } from '../../core/numbers.js';
import type { Plane } from '../../dsp/plane.js';
import type { Label, LabelledRecording } from '../datasets/recording.js';
import { framesOf } from './labelled-frames.js';

export interface Picture {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8ClampedArray;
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

const SPACING_SECONDS = 0.13;
/** Moments are kept or dropped in runs of this length, so that those kept still have their references. */
const RUN_SECONDS = 2;
const BUDGET_BYTES = 2 ** 31;
const CANDIDATES = 24;

export async function loadFootage(
  recordings: readonly LabelledRecording[],
  onProgress: (done: number) => void,
): Promise<Footage[]> {
  let runs: { readonly recording: LabelledRecording; readonly number: number; readonly moments: Moment[] }[] = [];
  let [runCount, keepEvery, bytes] = [0, 1, 0];
  for (const [done, recording] of recordings.entries()) {
    onProgress(done);
    let moments: Moment[] = [];
    let runStartSeconds = -Infinity;
    for await (const moment of momentsOf(recording)) {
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
      if (bytes > BUDGET_BYTES) {
        keepEvery *= 2;
        runs = runs.filter(({ number }) => number % keepEvery === 0);
        bytes = sum(runs.flatMap((run) => run.moments.map(({ pixels }) => pixels.length)));
      }
    }
  }
  const kept = new Map<LabelledRecording, Moment[]>();
  for (const { recording, moments } of runs) kept.set(recording, (kept.get(recording) ?? []).concat(moments));
  return [...kept].map(([{ name }, moments]) => {
    const polarity =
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

async function* momentsOf(recording: LabelledRecording): AsyncGenerator<Omit<Moment, 'references'>> {
  const scene = new Scene(true);
  const finder = new CandidateFinder(RECIPES.default.saliency);
  let lastSeconds = -Infinity;
  for await (const frame of framesOf(recording)) {
    const views = scene.advance(frame);
    const { labels, ignored = [] } = frame;
    if (!labels || frame.timeSeconds - lastSeconds < SPACING_SECONDS) continue;
    lastSeconds = frame.timeSeconds;
    const { pyramid, offset, timeSeconds } = views.current;

    const clutter = finder
      .find(views, CANDIDATES)
      .filter((candidate) => !ignored.some((box) => contains(box, candidate)));
    yield { ...toPicture(pyramid.levels[0]!), timeSeconds, offset, labels, clutter };
  }
  scene.close();
}

function toPicture(plane: Plane): Picture {
  const { width, height } = plane;
  const pixels = new Uint8ClampedArray(width * height);
  for (let y = 0; y < height; y++) pixels.set(plane.workspace.view(plane.pointerTo(0, y), width), y * width);
  return { width, height, pixels };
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
