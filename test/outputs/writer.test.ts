import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { detection, scratchFolder, skyVideo, startWriting, writeOutputs } from './fixtures.js';

const sky = (options = {}) => skyVideo(join(scratchFolder(), 'sky.mkv'), options);

test('MOTChallenge counts from 1 and has each box once; COCO counts from 0 and has every class', async () => {
  const runnerUp = detection(3, { class: 'bird', score: 0.6, runnerUp: true });
  const { paths, directory, summary } = await writeOutputs(sky(), [detection(3), runnerUp]);
  expect(readFileSync(paths.mot, 'utf8')).toBe('4,1,104,81,14,10,0.9,-1,-1,-1\n');
  expect(JSON.parse(readFileSync(paths.coco, 'utf8'))).toEqual([
    { image_id: 3, category_id: 1, bbox: [103, 80, 14, 10], score: 0.9, track_id: 1 },
    { image_id: 3, category_id: 2, bbox: [103, 80, 14, 10], score: 0.6, track_id: 1 },
  ]);
  expect(readFileSync(paths.report, 'utf8')).not.toContain('thermal: bird');
  expect(readdirSync(directory).map((name) => join(directory, name))).toEqual(summary.paths.toSorted());
  expect(summary.durationSeconds).toBeCloseTo(2);
});

test('a recording with no detections gets valid, empty results', async () => {
  const { paths } = await writeOutputs(sky(), []);
  expect(readFileSync(paths.mot, 'utf8')).toBe('');
  expect(JSON.parse(readFileSync(paths.coco, 'utf8'))).toEqual([]);
});

test('aborting leaves nothing', async () => {
  const { writer, directory } = await startWriting('sky.mkv');
  for (let frame = 0; frame < 2000; frame++) writer.add(detection(frame));
  expect(readdirSync(directory)).toHaveLength(1);
  writer.abort();
  expect(readdirSync(directory)).toEqual([]);
});

test('an interruption during encoding leaves nothing new, and keeps the earlier report', async () => {
  const { writer, plan, paths, directory } = await startWriting(sky({ size: '64x48', seconds: 300 }));
  writeFileSync(paths.report, 'earlier');
  const interruption = new AbortController();
  const finishing = writer.finish(interruption.signal);
  const encoded = join(plan.recordings[0].stagingDirectory, 'video.mp4.nut');
  await vi.waitUntil(() => existsSync(encoded), { timeout: 60_000, interval: 5 });
  interruption.abort();
  await expect(finishing).rejects.toThrow('aborted');
  expect(readdirSync(directory)).toEqual(['sky.report.html']);
  expect(readFileSync(paths.report, 'utf8')).toBe('earlier');
});

test('a recording that is cut off leaves nothing', async () => {
  const source = sky({ filter: 'noise=alls=40:allf=t' });
  const bytes = readFileSync(source);
  writeFileSync(source, bytes.subarray(0, bytes.length / 2));
  const { writer, directory } = await startWriting(source);
  await expect(writer.finish()).rejects.toThrow(/sky\.mkv: cut off/);
  expect(readdirSync(directory)).toEqual([]);
});

test('a file that cannot be replaced is named', async () => {
  const { writer, paths } = await startWriting(sky({ seconds: 0.2 }));
  mkdirSync(paths.video);
  await expect(writer.finish()).rejects.toThrow(`${paths.video}: cannot write here`);
});

test.skipIf(process.platform === 'win32')(
  'video from a pipe is refused at once, since it cannot be read again',
  async () => {
    const [pipe, directory] = [join(scratchFolder(), 'pipe'), scratchFolder()];
    execFileSync('mkfifo', [pipe]);
    await expect(startWriting(pipe, directory)).rejects.toThrow('save it to a file');
    expect(readdirSync(directory)).toEqual([]);
  },
);

test.runIf(existsSync('/dev/full')).each(['mot.txt', 'video.mp4.nut', 'video.mp4', 'report.html'])(
  'a disk that fills at %s is named as the cause, and nothing is left',
  async (name) => {
    const { writer, plan, directory } = await startWriting(sky());
    symlinkSync('/dev/full', join(plan.recordings[0].stagingDirectory, name));
    writer.add(detection(0));
    const error = await writer.finish().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(/^\S+sky\.\w+\.\w+: cannot write .*no space left on device$/i);
    expect(readdirSync(directory)).toEqual([]);
  },
);
