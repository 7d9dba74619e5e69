// CPU time a frame on a camera's Halmstad clips, beside YOLO26n at the same size.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CameraSensor } from '../src/core/evidence.js';
import { sum } from '../src/core/numbers.js';
import { commandAndLibrary, everyInterface, type Job } from './detection.js';
import { HALMSTAD_RATE_HZ, halmstadClips } from './halmstad-clips.js';
import { ffmpeg } from './measure.js';
import { yoloTrials } from './peers/yolo.js';
import { interleave, median, type Settings, speedTable } from './suite.js';

const FEWEST_CLIPS_FOR_TARGET = 20;
const CAMERAS = {
  thermal: { width: 320, height: 256, smallSeconds: 5 },
  visible: { width: 640, height: 512, smallSeconds: 2 },
};
const UNIT = 'ms a frame';

export async function* speedPerFrame(sensor: CameraSensor, settings: Settings): AsyncGenerator<string> {
  const { scratchFolder, split, repeats, scales } = settings;
  const { width, height, smallSeconds } = CAMERAS[sensor];
  const jobOf = (label: string, inputs: string[], frames: number): Job => ({
    label,
    inputs,
    sensor,
    seconds: frames / HALMSTAD_RATE_HZ,
    divisor: frames,
  });

  const clips = halmstadClips(settings, sensor);
  const frameCount = sum(clips.map((clip) => clip.frameCount));
  const batch = jobOf(
    `${clips.length} clips, ${frameCount} frames`,
    clips.map(({ path }) => path),
    frameCount,
  );
  const yolo = await yoloTrials(width, height);
  const { yoloFromPython, yoloFromNode, ...ours } = await interleave(repeats, { ...yolo, ...commandAndLibrary(batch) });
  const peer = {
    name: 'YOLO26n',
    samples: median(yoloFromPython) < median(yoloFromNode) ? yoloFromPython : yoloFromNode,
  };
  const target = clips.length >= FEWEST_CLIPS_FOR_TARGET ? { timesAsFast: 5 } : undefined;
  yield `The peer is YOLO26n's network alone, from Python or from Node, whichever was faster. The target is for ${FEWEST_CLIPS_FOR_TARGET} clips or more.`;
  yield speedTable(
    `Halmstad \`${split}\`, ${width}x${height}`,
    Object.entries<number[]>(ours).map(([label, samples]) => ({ label, samples, unit: UNIT, peer, target })),
  );

  const list = join(scratchFolder, 'clips.txt');
  const joined = halmstadClips({ ...settings, clipCount: 8 }, sensor);
  writeFileSync(list, joined.map(({ path }) => `file '${path.replaceAll("'", "'\\''")}'\n`).join(''));
  const jobs = scales.map((scale) => {
    const [path, seconds] = [join(scratchFolder, `${scale}.mp4`), scale * smallSeconds];
    ffmpeg('-f', 'concat', '-safe', 0, '-i', list, '-frames:v', seconds * HALMSTAD_RATE_HZ, '-an', '-c', 'copy', path);
    return jobOf(`${seconds} s`, [path], seconds * HALMSTAD_RATE_HZ);
  });
  yield speedTable('One file, of clips end to end', await everyInterface(jobs, settings, { unit: UNIT, peer }));
}
