import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { clipOf } from '../../../src/lab/camera/labelled-frames.js';
import { loadDataset, loadSounds } from '../../../src/lab/datasets/index.js';
import { openAudio } from '../../../src/sources/audio.js';
import { drone, saveSound } from '../../acoustic/sounds.js';
import { encode, paint, scratchFolder } from '../../sources/media.js';
import { cue, incident, newFolder, START } from '../store/incidents.js';
import { served } from './served.js';

const at = scratchFolder();
const CLIP_START = START - 0.5;
/** The clip has lost frames, and is half the size of the camera's picture. */
const FRAME_TIMES = [0, 1, 2, 3, 4, 5, 6, 10, 11, 12].map((tenths) => tenths / 10);
const leftAt = (seconds) => 10 + Math.round(seconds * 50);

function flightClip() {
  const frames = FRAME_TIMES.map((seconds) =>
    paint(96, 64, (x, y) => (x >= leftAt(seconds) && x < leftAt(seconds) + 4 && y >= 20 && y < 24 ? 230 : 40)),
  );
  const args = [
    '-vf',
    "setpts='round((N+3*gte(N,7))/10/TB)'",
    '-vsync',
    'passthrough',
    '-pix_fmt',
    'yuv420p',
    '-crf',
    '8',
  ];
  return readFileSync(encode(at('flight.mp4'), frames, { width: 96, height: 64, rate: 10, args }));
}

it('exports marked incidents as datasets that training reads', async () => {
  const { store, addFile, url, call } = await served();
  const [video, sound] = [flightClip(), readFileSync(saveSound(at('buzz.wav'), drone(4)))];
  const points = FRAME_TIMES.slice(5).flatMap((seconds) => [
    cue(CLIP_START + seconds + 0.004, { box: { x: 2 * leftAt(seconds), y: 40, width: 8, height: 8 } }),
    cue(CLIP_START + seconds, { track: 4, scores: { drone: 0.1, bird: 0.8 } }),
  ]);
  for (const id of ['true', 'false', 'unmarked']) {
    store.save(incident(id, { sources: { roof: 'thermal', yard: 'audio' } }));
    store.addTrackPoints(id, points);
    addFile(id, '0.mp4', video, { startSeconds: CLIP_START, picture: { width: 192, height: 128 } });
    addFile(id, '1.wav', sound, { source: 'yard', sensor: 'audio', startSeconds: START - 1.5 });
  }
  addFile('true', '2.mp4', video, { source: 'gate', sensor: 'visible' });
  addFile('true', '3.wav', sound, { source: 'shed', sensor: 'audio' });
  addFile('true', '4.mp4', 'damaged');
  rmSync(addFile('true', '5.mp4', video));
  expect(await call('/api/dataset')).toMatchObject({ status: 404, json: { error: expect.stringContaining('marked') } });
  for (const mark of ['true', 'false']) store.mark(mark, mark, '');

  const folder = newFolder();
  const input = Buffer.from(await (await fetch(`${url}/api/dataset`)).arrayBuffer());
  execFileSync('tar', ['-xf', '-'], { input, cwd: folder });
  const root = join(folder, 'lapwing-dataset');

  const [real, mistaken, ...others] = await loadDataset(join(root, 'thermal'), { split: 'train' });
  expect(others).toEqual([]);
  let frameCount = 0;
  for await (const { index, labels, ignored, pixels } of clipOf(real, 'thermal').frames()) {
    frameCount++;
    if (index < 5) {
      // The drone is there but not yet tracked, and must not be learnt as clutter.
      expect({ labels, ignored }).toEqual({ labels: [], ignored: [{ x: 0, y: 0, width: 96, height: 64 }] });
      continue;
    }
    expect(labels).toEqual([
      { class: 'drone', track: 3, box: { x: leftAt(FRAME_TIMES[index]), y: 20, width: 4, height: 4 } },
    ]);
    expect(pixels[22 * 96 + labels[0].box.x + 2]).toBeGreaterThan(200);
    expect(ignored).toEqual([{ x: 5, y: 10, width: 4, height: 3 }]);
  }
  expect(frameCount).toBe(10);
  expect([...mistaken.labels.values()]).toEqual(Array(10).fill([]));
  expect([...mistaken.ignored.values()]).toEqual(Array(5).fill([{ x: 5, y: 10, width: 4, height: 3 }]));

  const heard = [];
  for (const { path, class: label } of loadSounds(join(root, 'audio'))) {
    const lengths = [];
    for await (const { samples } of await openAudio(path, { rateHz: 16_000 })) lengths.push(samples.length);
    heard.push([label, lengths.reduce((a, b) => a + b) / 16_000]);
  }
  expect(heard).toEqual([
    ['background', 4],
    ['drone', 2.5],
  ]);

  const manifest = readFileSync(join(root, 'incidents.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(manifest.map(({ id }) => id)).toEqual(['true', 'false']);
  expect(manifest[0].clips.flatMap(({ leftOut }) => leftOut ?? [])).toEqual([
    'the drone was not tracked in it',
    'this microphone did not hear the drone',
    'it cannot be read',
    'its file is gone',
  ]);
  expect(readFileSync(join(root, 'README.txt'), 'utf8')).toContain('model-labelled');
  // The cameras must not be pooled by accident.
  await expect(loadDataset(root)).rejects.toThrow('found no recordings');
});
