import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { loudnessOf } from '../../src/core/sound.js';
import { readSamples } from '../../src/lab/acoustic/library.js';
import { openAudio } from '../../src/sources/audio.js';
import { drone, RATE_HZ, saveSound, silence } from '../acoustic/sounds.js';
import { collect, ffmpeg, scratchFolder } from './media.js';

const at = scratchFolder();
const sound = drone(3);
const plain = saveSound(at('plain.wav'), sound);
const read = (path) => readSamples(path, RATE_HZ);
const errorOf = (samples) => loudnessOf(sound.map((sample, place) => sample - samples[place])) / loudnessOf(sound);

it.each([
  ['24-bit.wav', ['-ar', '96000', '-c:a', 'pcm_s24le']],
  ['-50% café: a.flac', ['-ar', '44100']],
  ['big-endian.aiff', []],
  ['lossy.m4a', ['-ar', '48000', '-b:a', '192k']],
  ['opposite.wav', ['-af', 'pan=stereo|c0=c0|c1=-1*c0']],
  ['eight.wav', ['-af', 'pan=7.1|c0=c0|c1=-1*c0|c2=c0|c3=-1*c0|c4=-1*c0|c5=c0|c6=c0|c7=-1*c0']],
])('reads %s as the same sound', async (name, args) => {
  expect(errorOf(await read(saveSound(at(name), sound, args)))).toBeLessThan(0.2);
});

it('hears a sound that is in the last of twelve channels alone', async () => {
  const twelve = Float32Array.from({ length: 12 * sound.length }, (_, place) =>
    place % 12 === 11 ? sound[(place - 11) / 12] : 0,
  );
  const raw = ['-f', 'f32le', '-ar', `${RATE_HZ}`, '-ac', '12', '-i', '-'];
  const samples = await read(ffmpeg(raw, at('twelve.wav'), new Uint8Array(twelve.buffer)));
  expect(errorOf(samples.map((sample) => 12 * sample))).toBeLessThan(0.01);
});

it('says what the file holds, and times each chunk', async () => {
  const audio = await openAudio(saveSound(at('phone.wav'), sound, ['-ar', '8000', '-ac', '2']), { rateHz: RATE_HZ });
  expect(audio).toMatchObject({ format: { rateHz: 8000, channelCount: 2 }, durationSeconds: 3 });
  expect((await collect(audio)).map(({ timeSeconds }) => timeSeconds)).toEqual([0, 0.5, 1, 1.5, 2, 2.5]);
});

it('fills a gap in the timestamps with silence', async () => {
  const samples = await read(
    saveSound(at('gap.mka'), sound, ['-af', "asetpts='PTS+gt(T,1)*2/TB'", '-c:a', 'pcm_s16le']),
  );
  expect(samples.length / RATE_HZ).toBeCloseTo(5, 1);
  expect(loudnessOf(samples.subarray(1.5 * RATE_HZ, 2.5 * RATE_HZ))).toBe(0);
});

it('reads a WAV file that was written to a pipe, and takes numbers that are not finite for 0', async () => {
  writeFileSync(at('piped.wav'), execFileSync('ffmpeg', ['-v', 'error', '-i', plain, '-f', 'wav', '-']));
  expect(errorOf(await read(at('piped.wav')))).toBeLessThan(0.01);
  expect(errorOf(await read(saveSound(at('nan.wav'), sound.with(99, Number.NaN), ['-c:a', 'pcm_f32le'])))).toBeLessThan(
    0.05,
  );
});

const written = (name, content) => {
  writeFileSync(at(name), content);
  return at(name);
};

it.each([
  ['no such file', () => at('missing.wav')],
  ['the file is empty', () => written('empty.wav', '')],
  ['holds no samples', () => saveSound(at('header.wav'), silence(0))],
  ['has no sound track', () => ffmpeg(['-f', 'lavfi', '-i', 'color=s=32x32:d=0.2'], at('mute.mp4'))],
  ['at least 8000 Hz', () => saveSound(at('slow.wav'), sound, ['-ar', '4000'])],
  ['cut off or damaged; read as far as 1.6 s', () => written('cut.wav', readFileSync(plain).subarray(0, 50_000))],
  ['cut off or damaged', () => written('cut.mp3', readFileSync(saveSound(at('whole.mp3'), sound)).subarray(0, 4000))],
  ['not a recording that FFmpeg can read', () => written('text.wav', 'not sound at all')],
  ['playlists are never followed', () => written('list.wav', 'ffconcat version 1.0\nfile plain.wav\n')],
])('names the file and says: %s', async (cause, make) => {
  const path = make();
  const error = await read(path).catch((thrown) => thrown);
  expect(error).toMatchObject({ name: 'InputError', message: expect.stringContaining(cause) });
  expect(error.message.startsWith(`${path}: `)).toBe(true);
});
