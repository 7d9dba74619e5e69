// Detections as the text that other tools' evaluators read.
import { CAMERA_CLASSES, type Detection } from '../core/evidence.js';

/** MOTChallenge results. The format counts frames and pixels from 1, and has -1 for the world position. */
export async function* motLines(detections: AsyncIterable<Detection>): AsyncGenerator<string> {
  for await (const { frame, track, box, score } of detections) {
    const place = [box.x + 1, box.y + 1, box.width, box.height].map(roundPixels);
    yield `${[frame + 1, track, ...place, roundScore(score), -1, -1, -1].join(',')}\n`;
  }
}

/** A COCO results list: the image is the frame, counted from 0, and categories count from 1. */
export async function* cocoLines(detections: AsyncIterable<Detection>): AsyncGenerator<string> {
  let separator = '';
  yield '[';
  for await (const { frame, track, box, score, class: name } of detections) {
    const result = {
      image_id: frame,
      category_id: CAMERA_CLASSES.indexOf(name) + 1,
      bbox: [box.x, box.y, box.width, box.height].map(roundPixels),
      score: roundScore(score),
      track_id: track,
    };
    yield `${separator}\n${JSON.stringify(result)}`;
    separator = ',';
  }
  yield '\n]\n';
}

const roundPixels = (pixels: number): number => Number(pixels.toFixed(2));
const roundScore = (score: number): number => Number(score.toFixed(5));
