import { expect, it } from 'vitest';
import { detect } from '../../src/pipeline/index.js';
import { drone, saveSound } from '../acoustic/sounds.js';
import { collect, ffmpeg, scratchFolder } from '../sources/media.js';
import { emptySky, saveClip } from './clips.js';

const at = scratchFolder();

it.each([
  ['as the files say', '10:00:03', {}, 3, 'Assumed audio began 3.0 s after thermal, as the files say'],
  ['together, if by their stamps they would not overlap', '11:00:00', {}, 0, 'Assumed they began together, though'],
  ['by an offset, whatever the files say', '10:00:03', { audioOffsetSeconds: 1 }, 1, undefined],
])('lines recordings up %s', async (_, time, offsets, startSeconds, note) => {
  saveClip(at('sky.mp4'), emptySky(60));
  saveSound(at('buzz.wav'), drone(4));
  const stamped = (from, to, stamp) => {
    ffmpeg(['-y', '-i', at(from), '-c', 'copy', '-metadata', `creation_time=2026-05-01T${stamp}Z`], at(to));
    return at(to);
  };
  const scene = { thermal: stamped('sky.mp4', 'a.mp4', '10:00:00'), audio: stamped('buzz.wav', 'a.mov', time) };
  const records = await collect(detect(scene, offsets));
  expect(records.find(({ type }) => type === 'window').startSeconds).toBe(startSeconds);
  expect(records.at(-1).clockNotes).toEqual(note ? [expect.stringContaining(note)] : []);
});
