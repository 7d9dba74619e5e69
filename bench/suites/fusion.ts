// Fusion on the simulated four-sensor scene, in which it is at work nearly throughout.
import { join } from 'node:path';
import { loadFusionModel } from '../../src/fusion/model.js';
import { incidentsOf } from '../../src/lab/fusion/score-timelines.js';
import { tapeScene } from '../../src/lab/fusion/takes.js';
import { writeDemoScene } from '../../src/lab/simulation/demo-scene.js';
import { Models } from '../../src/pipeline/models.js';
import { commandAndLibrary, everyInterface, type Job } from '../detection.js';
import { cpuMillisecondsOf, ffmpeg } from '../measure.js';
import { interleave, type Row, rowsOf, type Settings, speedTable } from '../suite.js';

const SCENE_SECONDS = 6;
const SMALL_SECONDS = 2;
const UNIT = 'ms a second';

export async function* suite(settings: Settings): AsyncGenerator<string> {
  const { scratchFolder, repeats, scales } = settings;
  const all = await writeDemoScene(scratchFolder, SCENE_SECONDS);
  const scenes = { 'All four': all, 'Thermal and sound': { thermal: all.thermal, audio: all.audio } };
  const [models, model] = [await Models.open({}), await loadFusionModel()];
  const rows: Row[] = [];
  for (const [label, scene] of Object.entries(scenes)) {
    const parts = await tapeScene(scene, models);
    const { detectors, fusion } = await interleave(repeats, {
      detectors: () => cpuMillisecondsOf(() => tapeScene(scene, models)),
      fusion: () => cpuMillisecondsOf(() => incidentsOf(parts, {}, model)),
    });
    const samples = fusion.map((each, round) => (100 * each) / detectors[round]!);
    rows.push({ label, samples, unit: '%', target: { under: 5 } });
  }
  await Promise.all([models.release(), model.release()]);
  yield speedTable("What fusion adds to the detectors' time, without FFmpeg", rows);

  const scene = { label: `All four, ${SCENE_SECONDS} s`, inputs: all, seconds: SCENE_SECONDS, divisor: SCENE_SECONDS };
  // HTTP takes one file, and so at most a video with its soundtrack.
  const jobs = scales.map((scale): Job => {
    const [path, seconds] = [join(scratchFolder, `${scale}.mp4`), scale * SMALL_SECONDS];
    const looped = [all.thermal, all.audio].flatMap((input) => ['-stream_loop', scale, '-i', input]);
    ffmpeg(...looped, '-t', seconds, '-c:v', 'copy', path);
    return {
      label: `Thermal with a soundtrack, ${seconds} s`,
      inputs: [path],
      sensor: 'thermal',
      seconds,
      divisor: seconds,
    };
  });
  yield speedTable('Detection in a simulated scene', [
    ...(await rowsOf(repeats, commandAndLibrary(scene), { unit: UNIT })),
    ...(await everyInterface(jobs, settings, { unit: UNIT })),
  ]);
}
