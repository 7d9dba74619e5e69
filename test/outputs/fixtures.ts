// Constructed recordings and findings.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { prepareOutputs, RecordingWriter } from '../../src/outputs/index.js';

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'lapwing-outputs-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const ffmpeg = (...args) => execFileSync('ffmpeg', ['-v', 'error', '-y', ...args], { maxBuffer: 1 << 28 });

/** An even grey sky. */
export function skyVideo(path, { size = '320x256', rate = 10, seconds = 2, filter = 'null' } = {}) {
  const source = `color=0x606060:size=${size}:rate=${rate}:duration=${seconds},format=gray,${filter}`;
  ffmpeg('-f', 'lavfi', '-i', source, '-c:v', 'ffv1', '-enc_time_base', '1/1000', `file:${path}`);
  return path;
}

export function detection(frame, changes = {}) {
  const box = { x: 100 + frame, y: 80, width: 14, height: 10 };
  const basics = { type: 'detection', sensor: 'thermal', track: 1, class: 'drone', score: 0.9, runnerUp: false };
  return { ...basics, frame, timeSeconds: frame / 10, box, ...changes };
}

export function incident(changes = {}) {
  const times = { startSeconds: 0.2, alertedSeconds: 0.5, endSeconds: 1.2 };
  const reasons = ['thermal track 1, drone 0.90 for 1.0 s'];
  return { type: 'incident', id: 'one', ...times, score: 0.9, sensors: ['thermal'], tracks: [1], reasons, ...changes };
}

export const frozen = { type: 'health', sensor: 'thermal', problem: 'frozen', startSeconds: 1.5, endSeconds: 2 };

export async function startWriting(source, directory = scratchFolder()) {
  const plan = await prepareOutputs(directory, [source]);
  const { paths } = plan.recordings[0];
  return { plan, paths, directory, writer: new RecordingWriter(plan.recordings[0], 'thermal') };
}

export async function writeOutputs(source, findings) {
  const started = await startWriting(source);
  for (const finding of findings) started.writer.add(finding);
  return { ...started, summary: await started.writer.finish() };
}
