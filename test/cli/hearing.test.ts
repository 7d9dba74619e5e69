import { spawnSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, describe, expect, it } from 'vitest';
import { DEMO_SCENE, simulateSky } from '../../src/lab/simulation/flight.js';
import { writeVideo } from '../../src/sources/video.js';
import { drone, joined, saveSound, silence, wind } from '../acoustic/sounds.js';
import { emptySky, saveClip } from '../pipeline/clips.js';
import { ffmpeg, scratchFolder } from '../sources/media.js';

const at = scratchFolder();
const MAIN = join(import.meta.dirname, '../../dist/cli/main.js');
const lapwing = (...args) => spawnSync(process.execPath, [MAIN, 'detect', ...args], { cwd: at(), encoding: 'utf8' });
function detect(...args) {
  const { status, stdout, stderr } = lapwing('--json', ...args);
  const records = stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const of = (type) => records.filter((record) => record.type === type);
  return {
    status,
    stderr,
    windows: of('window'),
    incidents: of('incident'),
    health: of('health'),
    detections: of('detection'),
  };
}
const mux = (name, ...inputs) => ffmpeg([...inputs, '-c', 'copy'], at(name));

beforeAll(async () => {
  saveSound(at('buzz.wav'), drone(6));
  saveSound(at('wind.wav'), wind(6));
  saveSound(at('dead.wav'), silence(6));
  saveClip(at('sky.mp4'), emptySky(60));
  const scene = { ...DEMO_SCENE, seconds: 6 };
  await writeVideo(at('flight.mp4'), scene, simulateSky(scene));
}, 60_000);

describe('sound alone', { timeout: 30_000 }, () => {
  it('is told by its content, and opens an incident', () => {
    copyFileSync(at('buzz.wav'), at('thermal.mp4'));
    const { status, stderr, windows, incidents } = detect('thermal.mp4');
    expect([status, windows.length]).toEqual([0, 6]);
    expect(stderr).toContain('Assumed audio');
    expect(windows[2]).toMatchObject({ sensor: 'audio', source: 'thermal.mp4', start: 2, end: 3, class: 'drone' });
    expect(incidents).toMatchObject([{ source: 'thermal.mp4', sensors: ['audio'], end: 6 }]);
  });

  it('never reads silence as a clear sky', () => {
    const { status, stdout } = lapwing('--audio', 'dead.wav');
    expect(status).toBe(0);
    expect(stdout).toMatch(/Cannot tell[\s\S]*audio was silent from 0:00.0 to 0:06.0/);
  });

  it('draws the spectrogram with the score under it, in bounded size', async () => {
    saveSound(at('long.wav'), joined(wind(100), drone(50)));
    expect(lapwing('long.wav', '--out', 'heard').status).toBe(0);
    expect(readdirSync(at('heard'))).toEqual(['long.report.html']);
    const page = readFileSync(at('heard', 'long.report.html'), 'utf8');
    const [, png, path] = /Spectrogram" src="data:image\/png;base64,([^"]+)"[\s\S]*?"drone score".*?d="([^"]+)"/.exec(
      page,
    );
    expect((await sharp(Buffer.from(png, 'base64')).metadata()).width).toBe(600);
    const scores = [...path.matchAll(/V(\d+)h/g)].map(([, depth]) => 100 - depth);
    expect([scores.length, scores[380] < 50, scores[430] > 50]).toEqual([600, true, true]);
  });
});

describe('a scene', { timeout: 60_000 }, () => {
  it('makes one incident of what both sensors found, and leaves the boxes alone', () => {
    const [alone, both] = [detect('--thermal', 'flight.mp4'), detect('--thermal', 'flight.mp4', '--audio', 'buzz.wav')];
    expect(both.detections).toEqual(alone.detections);
    expect(both.incidents).toMatchObject([{ sources: ['flight.mp4', 'buzz.wav'], tracks: alone.incidents[0].tracks }]);
    expect(both.incidents[0]).not.toHaveProperty('source');
    expect(both.incidents[0].sensors.sort()).toEqual(['audio', 'thermal']);
    expect(both.windows[0].source).toBe('buzz.wav');
    for (const quiet of ['wind.wav', 'dead.wav']) {
      const { id, source, ...incident } = alone.incidents[0];
      expect(detect('--thermal', 'flight.mp4', '--audio', quiet).incidents).toMatchObject([incident]);
    }
  });

  it('rescores boxes in the published fusion', () => {
    const { detections } = detect(
      '--thermal',
      'flight.mp4',
      '--audio',
      'buzz.wav',
      '--fusion',
      'published',
      '--gamma',
      '0.1',
    );
    expect(new Set(detections.map((each) => each.class))).toEqual(new Set(['drone']));
    expect(new Set(detections.map(({ track }) => track)).size).toBeGreaterThan(1);
  });

  it('moves the sound by the offsets', () => {
    const { windows, incidents } = detect(
      '--thermal',
      'sky.mp4',
      '--audio',
      'buzz.wav',
      '--audio-offset',
      '5',
      '--thermal-offset',
      '2',
      '--out',
      'scene',
    );
    expect([windows[0].start, incidents[0].end]).toEqual([3, 9]);
    expect(readFileSync(at('scene', 'sky.report.html'), 'utf8')).toMatch(/Drone detected[\s\S]*Spectrogram/);
  });

  it("hears a video's own soundtrack at its own time, unless told not to", () => {
    mux('late-sound.mkv', '-i', at('sky.mp4'), '-itsoffset', '2', '-i', at('buzz.wav'));
    expect(detect('late-sound.mkv').incidents).toMatchObject([
      { source: 'late-sound.mkv', sensors: ['audio'], end: 8 },
    ]);
    mux('late-video.mkv', '-itsoffset', '2', '-i', at('sky.mp4'), '-i', at('buzz.wav'));
    expect(detect('--thermal', 'late-video.mkv').incidents).toMatchObject([{ end: 4 }]);
    expect(detect('late-sound.mkv', '--no-soundtrack')).toMatchObject({ status: 0, windows: [], incidents: [] });
  });

  it('still reads the pictures when the soundtrack is of no use', () => {
    mux('slow.mkv', '-i', at('sky.mp4'), '-i', saveSound(at('slow.wav'), wind(6), ['-ar', '4000']));
    expect(detect('slow.mkv')).toMatchObject({ status: 0, health: [{ sensor: 'audio', problem: 'unreadable' }] });
  });

  it('keeps the drone in view when the sound breaks off, and still fails', () => {
    writeFileSync(at('cut.wav'), readFileSync(at('wind.wav')).subarray(0, 40_000));
    const { status, stderr, incidents } = detect('--thermal', 'flight.mp4', '--audio', 'cut.wav');
    expect([status, incidents.length]).toEqual([1, 1]);
    expect(stderr).toMatch(/^lapwing: cut.wav: cut off/);
  });

  it.each([
    [['--thermal', 'sky.mp4', '--audio', 'missing.wav'], 'missing.wav: no such file or folder'],
    [['--thermal', 'sky.mp4', '--audio', 'flight.mp4'], 'flight.mp4: has no sound track'],
    [['--thermal', 'wind.wav', '--audio', 'buzz.wav'], 'wind.wav: holds no video'],
    [['--audio', 'buzz.wav', '--gamma', '0.5'], 'gamma is for the published fusion only'],
  ])('refuses %j', (args, message) => {
    expect(lapwing(...args)).toMatchObject({ status: 1, stdout: '', stderr: `lapwing: ${message}\n` });
  });
});

it('lists a drone in the index, though its recording broke off', () => {
  writeFileSync(at('cut-buzz.wav'), readFileSync(at('buzz.wav')).subarray(0, -20_000));
  expect(lapwing('cut-buzz.wav', 'wind.wav', '--jobs', '1', '--out', 'listed').status).toBe(1);
  expect(readFileSync(at('listed', 'index.html'), 'utf8')).toMatch(
    /1 with a drone.*1 failed.*Drone detected before the recording broke off.*cut-buzz.wav: cut off/s,
  );
});

it.each([
  ['sky.mp4', 'audio.onnx', 'thermal.onnx'],
  ['wind.wav', 'thermal.onnx', 'audio.onnx'],
])('names the model that %s had no use for', (recording, ...names) => {
  const [unused, used] = names.map((name) => join(import.meta.dirname, '../../models', name));
  const { status, stderr } = lapwing(recording, '--model', unused, '--model', used);
  expect([status, stderr.trimEnd().split('\n')]).toEqual([0, [expect.stringContaining(`${unused}: not used`)]]);
});
