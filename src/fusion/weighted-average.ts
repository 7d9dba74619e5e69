// The published decision-level fusion: gamma times the camera's class probabilities, plus 1 - gamma times the microphone's.
import { CAMERA_CLASSES, type CameraClass, type Detection, type SoundWindow } from '../core/evidence.js';
import { sum } from '../core/numbers.js';

export const PUBLISHED_GAMMA = 0.6;

/** A window still speaks for the second after it, which it must until the next one is complete. */
const HOLD_SECONDS = 1;

/** What was heard at a time. A microphone that was missing, silent or clipping abstains. */
export function heardAt(windows: readonly SoundWindow[], timeSeconds: number): SoundWindow['scores'] {
  const window = windows.findLast(({ startSeconds }) => startSeconds <= timeSeconds);
  return window && !window.problem && timeSeconds <= window.endSeconds + HOLD_SECONDS ? window.scores : undefined;
}

/** Scores each box again. The classes of one box must come together, weak ones included, as a camera gives them. */
export function averageWithSound(
  detections: readonly Detection[],
  windows: readonly SoundWindow[],
  gamma: number,
  minScore: number,
): Detection[] {
  const boxes: Detection[][] = [];
  for (const detection of detections) {
    const box = boxes.at(-1);
    if (box && box[0]!.frame === detection.frame && box[0]!.track === detection.track) box.push(detection);
    else boxes.push([detection]);
  }
  return boxes
    .flatMap((box) => {
      const heard = heardAt(windows, box[0]!.timeSeconds);
      return heard ? averageOne(box, heard, gamma) : box;
    })
    .filter(({ score }) => score >= minScore && score > 0);
}

/** Sound says what a thing is, and not whether this box holds one, so the sum of the box's scores stays as it was. */
function averageOne(box: readonly Detection[], heard: NonNullable<SoundWindow['scores']>, gamma: number): Detection[] {
  const seen = (name: CameraClass): number => box.find((detection) => detection.class === name)?.score ?? 0;
  const presence = sum(CAMERA_CLASSES.map(seen));
  // The microphone has no class for birds or airplanes, so the camera shares its "background" out between them.
  const quiet = seen('bird') + seen('airplane');
  const scores = CAMERA_CLASSES.map((name) => {
    const sound =
      name === 'drone' || name === 'helicopter'
        ? heard[name]
        : heard.background * (quiet > 0 ? seen(name) / quiet : 0.5);
    return gamma * seen(name) + (1 - gamma) * sound * presence;
  });
  const best = scores.indexOf(Math.max(...scores));
  return CAMERA_CLASSES.map((name, place) => ({
    ...box[0]!,
    class: name,
    score: scores[place]!,
    runnerUp: place !== best,
  }));
}
