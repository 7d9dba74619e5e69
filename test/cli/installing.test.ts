// A copy of the package on a machine that lacks something.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { scratchFolder } from '../sources/media.js';
import { writeFlight } from '../station/watch-process.js';

const at = scratchFolder();
const inProject = (...parts) => join(import.meta.dirname, '../..', ...parts);
const WATCH = ['watch', '--thermal', 'drone.mp4', '--port', '0'];

function lapwing(args, env = process.env) {
  return spawnSync(process.execPath, [at('dist/cli/main.js'), ...args], { cwd: at(), env, encoding: 'utf8' });
}

beforeAll(async () => {
  for (const name of ['dist', 'package.json']) cpSync(inProject(name), at(name), { recursive: true });
  mkdirSync(at('node_modules'));
  const packages = readdirSync(inProject('node_modules')).filter((name) => name !== 'better-sqlite3');
  for (const path of ['models', ...packages.map((name) => join('node_modules', name))]) {
    symlinkSync(inProject(path), at(path), 'junction');
  }
  await writeFlight(at('drone.mp4'), 3);
});

it('detects without better-sqlite3, and says what a station needs when it is missing or not built', () => {
  expect(lapwing(['detect', '--thermal', 'drone.mp4', '--json']).stdout).toContain('"type":"incident"');
  expect(lapwing(WATCH)).toMatchObject({ status: 1, stderr: expect.stringMatching(/^lapwing: .*C\+\+ compiler.*\n$/) });
  for (const name of ['lib', 'package.json']) {
    const path = join('node_modules/better-sqlite3', name);
    cpSync(inProject(path), at(path), { recursive: true });
  }
  expect(lapwing(WATCH)).toMatchObject({ status: 1, stderr: expect.stringMatching(/^lapwing: .*npm rebuild.*\n$/) });
});

it.for(['detect', 'doctor'])('%s says how to install a missing FFmpeg', (command) => {
  mkdirSync(at(command));
  const { status, stdout, stderr } = lapwing([command, '--thermal', 'drone.mp4'], { PATH: at(command) });
  expect([status, stdout + stderr]).toEqual([1, expect.stringMatching(/Install it with: .*install.*ffmpeg/i)]);
});

it('says which systems ONNX Runtime is built for, on another', () => {
  const pretend = "data:text/javascript,Object.defineProperty(process,'arch',{value:'ia32'})";
  const env = { ...process.env, NODE_OPTIONS: `--import=${pretend}` };
  const { status, stderr } = lapwing(['detect', '--thermal', 'drone.mp4'], env);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^lapwing: .*ia32; it runs on 64-bit Linux.*\n$/)]);
});
