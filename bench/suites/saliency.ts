// The default recipe's saliency stage, from a frame to its peaks, beside the same steps in OpenCV.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CandidateFinder } from '../../src/camera/candidates.js';
import { RECIPES } from '../../src/camera/recipes.js';
import { Scene } from '../../src/camera/scene.js';
import { droneClip, HALMSTAD_RATE_HZ } from '../halmstad-clips.js';
import { ffmpeg } from '../measure.js';
import { stageRow, warmTrial } from '../stage.js';
import { type Settings, speedTable } from '../suite.js';

const [WIDTH, HEIGHT] = [320, 256];
const SMALL_FRAMES = 30;
const CANDIDATES = 16;

/** The saliency of each frame's strongest candidate. */
function search(video: Uint8Array, frames: number): number[] {
  const [scene, finder] = [new Scene(false), new CandidateFinder(RECIPES.default.saliency)];
  const strongest = Array.from({ length: frames }, (_, index) => {
    const pixels = video.subarray(index * WIDTH * HEIGHT, (index + 1) * WIDTH * HEIGHT);
    const views = scene.advance({ index, timeSeconds: index / HALMSTAD_RATE_HZ, width: WIDTH, height: HEIGHT, pixels });
    return finder.find(views, CANDIDATES)[0]!.saliency;
  });
  scene.close();
  return strongest;
}

export async function* suite(settings: Settings): AsyncGenerator<string> {
  const [clip, path] = [droneClip(settings, 'thermal').path, join(settings.scratchFolder, 'frames')];
  const rows = [];
  for (const frames of settings.scales.map((scale) => scale * SMALL_FRAMES)) {
    ffmpeg('-stream_loop', 1, '-i', clip, '-frames:v', frames, '-pix_fmt', 'gray', '-f', 'rawvideo', path);
    const input = readFileSync(path);
    const stage = {
      label: `${frames} frames`,
      unit: 'ms a frame',
      divisor: frames,
      input,
      trial: warmTrial(() => search(input, frames)),
      result: search(input, frames),
      peer: { name: 'OpenCV', script: 'saliency.py', args: [WIDTH, HEIGHT, CANDIDATES] },
    };
    rows.push(await stageRow(stage, settings));
  }
  yield speedTable(`Pyramid, contrast, frame difference and peaks at ${WIDTH}x${HEIGHT}`, rows);
}
