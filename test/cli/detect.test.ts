import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { emptySky, saveClip } from '../pipeline/clips.js';
import { ffmpeg, scratchFolder } from '../sources/media.js';
import { BLUE_SKY, colourise } from '../sources/palettes.js';

const at = scratchFolder();
const COMMAND = [join(import.meta.dirname, '../../dist/cli/main.js'), 'detect'];
const sky = saveClip(at('sky.mp4'), emptySky(30));
const lapwing = (...args) => spawnSync(process.execPath, [...COMMAND, ...args], { cwd: at(), encoding: 'utf8' });
const recordsOf = (stdout) =>
  stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

it('says what it assumed, and finds nothing in an empty sky', () => {
  copyFileSync(sky, at('-50% café.mp4'));
  const { status, stdout, stderr } = lapwing('--', '-50% café.mp4');
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(/^-50% café.mp4\n.*30 frames.*\n.*Assumed thermal, because the picture is grey.*\n.*No drone/);
});

it('never reads a frozen picture as a clear sky', () => {
  const { status, stdout } = lapwing('--thermal', saveClip(at('frozen.mp4'), Array(100).fill(emptySky(1)[0])));
  expect(status).toBe(0);
  expect(stdout).toMatch(/Cannot tell[\s\S]*thermal was frozen/);
  expect(stdout).not.toMatch(/No drone|Assumed/);
});

it('finishes a batch past bad files, with only JSON on standard output and a report for each good one', () => {
  mkdirSync(at('batch', 'frames'), { recursive: true });
  ffmpeg(['-i', sky, '-frames:v', '5', '-pix_fmt', 'gray'], at('batch', 'frames', '%d.png'));
  copyFileSync(sky, at('batch', 'good.mp4'));
  writeFileSync(at('batch', 'cut.mp4'), readFileSync(sky).subarray(0, 20_000));
  const { status, stdout, stderr } = lapwing('batch', 'missing.mp4', '--json', '--jobs', '2', '--out', 'results');
  const last = Object.fromEntries(recordsOf(stdout).map((record) => [record.source, record]));
  expect(last).toMatchObject({
    [join('batch', 'cut.mp4')]: { type: 'error' },
    [join('batch', 'good.mp4')]: { type: 'summary', frames: 30, incidents: 0 },
    [join('batch', 'frames')]: { type: 'summary', frames: 5, assumedFrameRate: 30 },
    'missing.mp4': { type: 'error' },
  });
  expect(status).toBe(1);
  expect(stderr.trimEnd().split('\n').sort()).toEqual([
    expect.stringContaining('Assumed 30 frames a second'),
    expect.stringContaining('Assumed thermal'),
    expect.stringContaining('cut.mp4: cut off'),
    'lapwing: missing.mp4: no such file or folder',
  ]);
  const pages = readdirSync(at('results')).filter((name) => /html$|^cut|^\./.test(name));
  expect(pages).toEqual(['frames.report.html', 'good.report.html', 'index.html']);
});

it('takes natural colour for visible unless told that it is thermal', () => {
  const path = saveClip(
    at('day.mp4'),
    emptySky(3).map((grey) => colourise(grey, BLUE_SKY)),
    'rgb24',
  );
  expect(lapwing(path)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Assumed visible, because the picture is natural colour'),
  });
  expect(recordsOf(lapwing(path, '--sensor', 'thermal', '--json').stdout).at(-1).sensor).toBe('thermal');
});

it('reads two cameras as one scene, and names the file that it cannot read', () => {
  copyFileSync(sky, at('second.mp4'));
  const { status, stdout } = lapwing('--visible', 'second.mp4', '--thermal', 'sky.mp4', '--out', 'both');
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /thermal, 96x64.*\n.*visible from second.mp4, 96x64[\s\S]*sky.report.html\n.*second.report.html/,
  );
  expect(lapwing('--thermal', 'sky.mp4', '--visible', 'gone.mp4')).toMatchObject({
    status: 1,
    stderr: 'lapwing: gone.mp4: no such file or folder\n',
  });
});

it.each([
  [[], 'name a recording'],
  [['sky.mp4', '--sensor', 'rf'], 'give --rf-format'],
  [['--thermal', 'sky.mp4', '--rf', 'a.sigmf'], 'a.sigmf: no such file'],
  [['--thermal', 'sky.mp4', 'other.mp4'], 'takes one file'],
  [['sky.mp4', '--min-score', '50'], 'from 0 to 1'],
])('refuses %j in one line', (args, message) => {
  const { status, stdout, stderr } = lapwing(...args);
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr.trimEnd().split('\n')).toEqual([expect.stringContaining(message)]);
});

describe.skipIf(process.platform === 'win32')('when stopped', () => {
  const long = [1, 2].map((copy) => ffmpeg(['-stream_loop', '200', '-i', sky, '-c', 'copy'], at(`long${copy}.mp4`)));
  const start = (...args) =>
    spawn(process.execPath, [...COMMAND, '--sensor', 'thermal', '--jobs', '2', ...args], { detached: true });

  async function expectCleanExit(child, status) {
    let stderr = '';
    child.stderr.on('data', (text) => (stderr += text));
    expect([(await once(child, 'close'))[0], stderr]).toEqual([status, '']);
    // Signal 0 only asks whether the command's process group still has a member.
    expect(() => process.kill(-child.pid, 0)).toThrow('ESRCH');
  }

  it('by Ctrl-C, it leaves no process and no output', async () => {
    const child = start(...long, '--out', at('stopped'));
    await vi.waitFor(() => expect(readdirSync(at('stopped'))).toHaveLength(2), { timeout: 60_000, interval: 10 });
    process.kill(-child.pid, 'SIGINT');
    await expectCleanExit(child, 130);
    expect(readdirSync(at('stopped'))).toEqual([]);
  });

  it('by a closed pipe, it ends quietly', async () => {
    const child = start(sky, ...long, '--json');
    child.stdout.destroy();
    await expectCleanExit(child, 141);
  });
});
