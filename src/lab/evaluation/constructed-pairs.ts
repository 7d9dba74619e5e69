// The published fusion on video and sound that were not recorded together. Pure: no files, no models.
import { InputError } from '../../core/errors.js';
import { SOUND_CLASSES, type SoundClass } from '../../core/sound.js';
import { WEAKEST_AVERAGED_SCORE } from '../../fusion/fusion.js';
import { averageWithSound } from '../../fusion/weighted-average.js';
import { type Figures, type ScoredRecording, scoreDetections } from './score.js';
import type { HeardRecording } from './sound-scores.js';
import { percent, table } from './tables.js';

const RESAMPLES = 200;

export interface PairScores extends Figures {
  /** A matched sound is chosen by the video's label, which so reaches the detector. A mismatched one is of another class. */
  readonly pairing: 'camera alone' | 'matched' | 'mismatched';
  readonly gamma: number | undefined;
}

/** The sounds of a class are dealt out in turn, and each starts with its video. */
export function scoreConstructedPairs(
  videos: readonly ScoredRecording[],
  sounds: readonly HeardRecording[],
  gammas: readonly number[],
): PairScores[] {
  const lacking = SOUND_CLASSES.find((name) => !sounds.some((sound) => sound.class === name));
  if (lacking)
    throw new InputError(
      `pairs need sound of every class that the model was not trained on, and there is no ${lacking}`,
    );
  const overall = (scored: readonly ScoredRecording[]): Figures =>
    scoreDetections(scored, { resamples: RESAMPLES }).overall;
  const paired = (pairing: 'matched' | 'mismatched', gamma: number): PairScores => {
    const dealt = { drone: 0, helicopter: 0, background: 0 };
    const fused = videos.map((video) => {
      const own = soundClassOf(video);
      const fitting = sounds.filter((sound) => (sound.class === own) === (pairing === 'matched'));
      const { windows } = fitting[dealt[own]++ % fitting.length]!;
      return { ...video, detections: averageWithSound(video.detections, windows, gamma, WEAKEST_AVERAGED_SCORE) };
    });
    return { pairing, gamma, ...overall(fused) };
  };
  return [
    { pairing: 'camera alone', gamma: undefined, ...overall(videos) },
    ...gammas.flatMap((gamma) => [paired('matched', gamma), paired('mismatched', gamma)]),
  ];
}

function soundClassOf({ labels }: ScoredRecording): SoundClass {
  const seen = new Set<string>([...labels.values()].flat().map((label) => label.class));
  return SOUND_CLASSES.find((name) => seen.has(name)) ?? 'background';
}

export function describePairs(rows: readonly PairScores[]): string {
  const cells = rows.map((row) => [
    row.pairing,
    String(row.gamma ?? '-'),
    ...(['precision', 'recall', 'f1', 'ap50'] as const).map((key) => percent(row[key], row.intervals[key])),
  ]);
  return [
    "The published weighted average on constructed pairs. Matching by class feeds the label in; the default fusion's boxes are the camera's.",
    table([['Constructed pairs', 'Gamma', 'Precision', 'Recall', 'F1', 'AP50'], ...cells]),
  ].join('\n\n');
}
