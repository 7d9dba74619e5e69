// Scores camera detections against labels, frame by frame. Pure: no files, no models.
import { CAMERA_CLASSES, type CameraClass, DEFAULT_MIN_SCORE, type Detection } from '../../core/evidence.js';
import type { Label, LabelledRecording } from '../datasets/recording.js';
import { type ConfusionMatrix, emptyConfusion } from './confusion.js';
import { type IncidentRecording, type IncidentScores, scoreIncidents } from './incidents.js';
import { type Interval, resampledIntervals } from './intervals.js';
import { type Match, matchFrame } from './matching.js';
import { type PictureRecording, type PictureScores, scorePictures } from './pictures.js';
import { Ranking } from './ranking.js';
import { meanOfKnown, type Rates, ratesOf } from './rates.js';

export interface ScoredRecording extends IncidentRecording, PictureRecording, Pick<LabelledRecording, 'distance'> {
  /** Down to a low score, such as 0.01: average precision needs the weak ones too. */
  readonly detections: readonly Detection[];
}

export interface ScoreOptions {
  /** The bar for precision, recall, F1 and the confusion matrix. */
  readonly minScore?: number;
  /** Draws for the 95% intervals. Without any, there are no intervals. */
  readonly resamples?: number;
}

export interface Figures extends Rates {
  readonly ap50: number | undefined;
  readonly ap50to95: number | undefined;
  readonly intervals: Partial<Record<'precision' | 'recall' | 'f1' | 'ap50', Interval>>;
}

export interface DetectionScores {
  readonly minScore: number;
  readonly labelledFrames: number;
  readonly overall: Figures;
  readonly classesIgnored: Figures;
  readonly byClass: Record<CameraClass, Figures>;
  readonly byDistance: Record<string, Figures>;
  readonly byRecording: readonly (Rates & { readonly name: string })[];
  readonly confusion: ConfusionMatrix<CameraClass | 'background', CameraClass | 'missed'>;
  /** Precision at IoU 0.5 and a recall of 0, 0.01, ... 1, for each class that has labels. */
  readonly precisionCurves: Partial<Record<CameraClass, readonly number[]>>;
  readonly incidents: IncidentScores | undefined;
  readonly droneOrNot: PictureScores | undefined;
}

type FoundObject = Pick<Detection, 'class' | 'score' | 'box'>;

export function scoreDetections(
  recordings: readonly ScoredRecording[],
  { minScore = DEFAULT_MIN_SCORE, resamples = 0 }: ScoreOptions = {},
): DetectionScores {
  const rankings = CAMERA_CLASSES.map(() => new Ranking(recordings.length, minScore));
  const anyClass = new Ranking(recordings.length, minScore);
  const confusion = emptyConfusion([...CAMERA_CLASSES, 'background'], [...CAMERA_CLASSES, 'missed']);
  let labelledFrames = 0;

  for (const [index, recording] of recordings.entries()) {
    const byFrame = detectionsByFrame(recording.detections);
    for (const [frame, labels] of [...recording.labels].sort(([a], [b]) => a - b)) {
      const detections = byFrame.get(frame) ?? [];
      const ignored = recording.ignored?.get(frame) ?? [];
      for (const [place, name] of CAMERA_CLASSES.entries()) {
        const truths = labels.filter((label) => label.class === name);
        const found = detections.filter((detection) => detection.class === name);
        rankings[place]!.addFrame(index, truths.length, matchFrame(found, truths, ignored));
      }
      const matches = matchFrame(objectsOf(detections), labels, ignored);
      anyClass.addFrame(index, labels.length, matches);
      addToConfusion(confusion, labels, matches, minScore);
      labelledFrames++;
    }
  }

  const all = [...recordings.keys()];
  const figures = (of: readonly Ranking[], subset = all): Figures => figuresOf(of, subset, all.length, resamples);
  const perClass = <T>(value: (ranking: Ranking) => T): Record<CameraClass, T> =>
    Object.fromEntries(CAMERA_CLASSES.map((name, place) => [name, value(rankings[place]!)])) as Record<CameraClass, T>;
  const distances = [...new Set(recordings.flatMap(({ distance }) => distance ?? []))].sort();
  return {
    minScore,
    labelledFrames,
    overall: figures(rankings),
    classesIgnored: figures([anyClass]),
    byClass: perClass((ranking) => figures([ranking])),
    byDistance: Object.fromEntries(
      distances.map((distance) => [
        distance,
        figures(
          rankings,
          all.filter((index) => recordings[index]!.distance === distance),
        ),
      ]),
    ),
    byRecording: recordings.map(({ name }, index) => ({
      name,
      ...ratesOf(rankings.map((ranking) => ranking.counts(index))),
    })),
    confusion,
    precisionCurves: perClass((ranking) => ranking.precisionCurve(weightsOf(all, all.length))),
    incidents: scoreIncidents(recordings),
    droneOrNot: scorePictures(recordings, minScore, resamples),
  };
}

function detectionsByFrame(detections: readonly Detection[]): Map<number, Detection[]> {
  const byFrame = new Map<number, Detection[]>();
  for (const detection of detections) {
    if (!byFrame.get(detection.frame)?.push(detection)) byFrame.set(detection.frame, [detection]);
  }
  return byFrame;
}

/** One frame's boxes, each under its best class and with the sum of its class scores. */
function objectsOf(detections: readonly Detection[]): FoundObject[] {
  return detections
    .filter(({ runnerUp }) => !runnerUp)
    .map((best) => {
      let score = best.score;
      for (const other of detections) if (other.runnerUp && other.track === best.track) score += other.score;
      return { class: best.class, box: best.box, score };
    });
}

function addToConfusion(
  confusion: DetectionScores['confusion'],
  labels: readonly Label[],
  matches: readonly Match<FoundObject, Label>[],
  minScore: number,
): void {
  for (const label of labels) confusion[label.class].missed++;
  for (const { found, truth, excusedBits } of matches) {
    if (found.score < minScore || excusedBits & 1) continue;
    confusion[truth?.class ?? 'background'][found.class]++;
    if (truth) confusion[truth.class].missed--;
  }
}

function weightsOf(drawn: readonly number[], recordingCount: number): Uint32Array {
  const weights = new Uint32Array(recordingCount);
  for (const index of drawn) weights[index]!++;
  return weights;
}

/** Counts are pooled over the rankings; average precision is averaged over those that have labels. */
function figuresOf(
  rankings: readonly Ranking[],
  subset: readonly number[],
  recordingCount: number,
  resamples: number,
): Figures {
  const counts = new Map(subset.map((index) => [index, ratesOf(rankings.map((ranking) => ranking.counts(index)))]));
  const measure = (drawn: readonly number[]): Rates & Pick<Figures, 'ap50'> => {
    const weights = weightsOf(drawn, recordingCount);
    const ap50 = meanOfKnown(rankings.map((ranking) => ranking.averagePrecision(weights)));
    return { ...ratesOf(drawn.map((index) => counts.get(index)!)), ap50 };
  };
  const weights = weightsOf(subset, recordingCount);
  return {
    ...measure(subset),
    ap50to95: meanOfKnown(rankings.map((ranking) => ranking.averagePrecisionOverIous(weights))),
    intervals: resampledIntervals(subset, resamples, (drawn) => {
      const { precision, recall, f1, ap50 } = measure(drawn);
      return { precision, recall, f1, ap50 };
    }),
  };
}
