// "Drone or not", for stills: a picture says drone when it has a drone detection, wherever the box lies.
import type { Detection } from '../../core/evidence.js';
import type { LabelledRecording } from '../datasets/recording.js';
import { type Interval, resampledIntervals } from './intervals.js';
import { type Rates, ratesOf } from './rates.js';

export interface PictureRecording extends Pick<LabelledRecording, 'name' | 'labels' | 'ignored' | 'droneFree'> {
  readonly isStill?: boolean;
  readonly detections: readonly Detection[];
}

export interface PictureScores extends Rates {
  readonly pictures: number;
  readonly accuracy: number;
  readonly intervals: Partial<Record<'accuracy' | 'f1', Interval>>;
  /** By name. */
  readonly missed: readonly string[];
  readonly mistaken: readonly string[];
}

export function scorePictures(
  recordings: readonly PictureRecording[],
  minScore: number,
  resamples: number,
): PictureScores | undefined {
  const outcomes = recordings.flatMap(({ name, isStill, labels, ignored, droneFree, detections }) => {
    const holds = labels.get(0)?.some((label) => label.class === 'drone') ?? false;
    // An ignored region may hold a drone.
    if (!isStill || !(droneFree || labels.has(0)) || (!holds && ignored?.get(0)?.length)) return [];
    const says = detections.some((detection) => detection.class === 'drone' && detection.score >= minScore);
    return { name, hits: Number(holds && says), misses: Number(holds && !says), falseAlarms: Number(says && !holds) };
  });
  if (outcomes.length === 0) return undefined;
  const measure = (drawn: Readonly<typeof outcomes>): Record<'accuracy', number> & Pick<Rates, 'f1'> => {
    const { misses, falseAlarms, f1 } = ratesOf(drawn);
    return { accuracy: 1 - (misses + falseAlarms) / drawn.length, f1 };
  };
  return {
    pictures: outcomes.length,
    ...ratesOf(outcomes),
    ...measure(outcomes),
    intervals: resampledIntervals(outcomes, resamples, measure),
    missed: outcomes.filter(({ misses }) => misses).map(({ name }) => name),
    mistaken: outcomes.filter(({ falseAlarms }) => falseAlarms).map(({ name }) => name),
  };
}
