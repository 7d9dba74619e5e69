// Evaluation of thermal clips, beside detection alone on the same clips. There is no evaluation over HTTP.
import { copyFileSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sum } from '../../src/core/numbers.js';
import { commandOf } from '../detection.js';
import { halmstadClips } from '../halmstad-clips.js';
import { lapwing, library, timed } from '../measure.js';
import { interleave, type Row, type Settings, speedTable } from '../suite.js';

export async function* suite(settings: Settings): AsyncGenerator<string> {
  const rows: Row[] = [];
  for (const clipCount of settings.scales) {
    const clips = halmstadClips({ ...settings, clipCount }, 'thermal');
    const [inputs, frames] = [clips.map(({ path }) => path), sum(clips.map(({ frameCount }) => frameCount))];
    const dataset = join(settings.scratchFolder, `${clipCount}`);
    mkdirSync(dataset);
    const labels = inputs.map((path) => path.replace(/\.mp4$/, '_LABELS.mat'));
    for (const path of [...inputs, ...labels, join(settings.dataFolder, 'halmstad', 'clips.csv')])
      copyFileSync(path, join(dataset, basename(path)));
    const { detection, ...ours } = await interleave(settings.repeats, {
      detection: () => timed(commandOf({ inputs, sensor: 'thermal' })).cpuMilliseconds / frames,
      command: () => timed(lapwing('evaluate', dataset, '--sensor=thermal', '--json')).cpuMilliseconds / frames,
      library: () => timed(library('evaluate', dataset)).cpuMilliseconds / frames,
    });
    const peer = { name: '`detect` alone', samples: detection };
    for (const [way, samples] of Object.entries(ours))
      rows.push({ label: `${frames} frames: ${way}`, samples, unit: 'ms a frame', peer });
  }
  yield speedTable('Reading labels, detecting, scoring and resampling', rows);
}
