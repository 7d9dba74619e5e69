// What fusion adds to the detectors' CPU time, on the simulated four-sensor scene, in which it is at work nearly throughout.
import { loadFusionModel } from '../src/fusion/model.js';
import { incidentsOf } from '../src/lab/fusion/score-timelines.js';
import { tapeScene } from '../src/lab/fusion/takes.js';
import { writeDemoScene } from '../src/lab/simulation/demo-scene.js';
import { Models } from '../src/pipeline/models.js';
import { figure, interleave, markdownTable, type Suite, under } from './suite.js';

async function cpuMillisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

export const fusionSuite: Suite = async ({ scratchFolder, repeats }) => {
  const all = await writeDemoScene(scratchFolder);
  const scenes = { 'All four': all, 'Thermal and sound': { thermal: all.thermal, audio: all.audio } };
  const [models, model] = [await Models.open({}), await loadFusionModel()];
  const rows = [];
  for (const [name, scene] of Object.entries(scenes)) {
    const parts = await tapeScene(scene, models);
    const { detectors, fusion } = await interleave(repeats, {
      detectors: () => cpuMillisecondsOf(() => tapeScene(scene, models)),
      fusion: () => cpuMillisecondsOf(() => incidentsOf(parts, {}, model)),
    });
    const shares = fusion.map((each, round) => (100 * each) / detectors[round]!);
    rows.push([
      name,
      figure(detectors, 0, 'ms'),
      figure(fusion, 1, 'ms'),
      figure(shares, 1, '%'),
      under(5, '%', shares),
    ]);
  }
  await Promise.all([models.release(), model.release()]);
  const heading = ['10 s, simulated', 'Detectors, without FFmpeg', 'Fusion', 'Added', 'Target'];
  return `## Fusion\n\n${markdownTable(heading, rows)}`;
};
