// Whether memory grows with the length of a thermal stream.
import { join } from 'node:path';
import { commandOf, memoryRow } from '../detection.js';
import { droneClip } from '../halmstad-clips.js';
import { ffmpeg } from '../measure.js';
import { type Settings, speedTable } from '../suite.js';

export async function* suite(settings: Settings): AsyncGenerator<string> {
  const { path, frameCount } = droneClip(settings, 'thermal');
  const [long, out] = [join(settings.scratchFolder, 'long.mp4'), join(settings.scratchFolder, 'out')];
  const rows = [];
  for (const loops of settings.scales.map((scale) => scale ** 2)) {
    ffmpeg('-stream_loop', loops - 1, '-i', path, '-c', 'copy', long);
    const label = `${loops * frameCount} frames`;
    rows.push(await memoryRow(label, commandOf({ inputs: [long] }), 400));
    rows.push(await memoryRow(`${label} with \`--out\``, commandOf({ inputs: [long] }, out), 400));
  }
  yield speedTable('One clip in a loop, FFmpeg included', rows);
}
