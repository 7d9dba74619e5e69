import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { openVideo } from '../../src/sources/video.js';

/** Gives paths in a folder that is removed after the file's tests. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'lapwing-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return (...parts) => join(folder, ...parts);
}

export function ffmpeg(args, path, input?) {
  execFileSync('ffmpeg', ['-v', 'error', '-y', ...args, `file:${path}`], { input, stdio: 'pipe' });
  return path;
}

/** Encodes raw frames, given as one typed array each. */
export function encode(path, frames, { width, height, format = 'gray', rate = 30, args = [] }) {
  const bytes = Buffer.concat(frames.map((frame) => new Uint8Array(frame.buffer)));
  const input = ['-f', 'rawvideo', '-pix_fmt', format, '-s', `${width}x${height}`, '-framerate', `${rate}`, '-i', '-'];
  return ffmpeg([...input, ...args], path, bytes);
}

export function paint(width, height, valueAt, Type = Uint8Array) {
  return Type.from({ length: width * height }, (_, place) => valueAt(place % width, Math.floor(place / width)));
}

export async function readAll(path, options = {}) {
  const video = await openVideo(path, options);
  const frames = [];
  for await (const frame of video) frames.push({ ...frame, pixels: Uint16Array.from(frame.pixels) });
  return { video, frames };
}

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}
