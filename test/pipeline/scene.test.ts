// The cameras' detector is replaced by one that sees a drone in every frame, so that only the joining is tested.
import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, it, vi } from 'vitest';
import { detect, detectFrames, openVideo } from '../../src/index.js';
import { collect, ffmpeg, scratchFolder } from '../sources/media.js';
import { BLUE_SKY, colourise } from '../sources/palettes.js';
import { emptySky, saveClip } from './clips.js';

vi.mock('../../src/camera/model.js', () => ({ loadCameraModel: async (_, sensor) => ({ sensor, release() {} }) }));
vi.mock('../../src/camera/detector.js', () => ({
  CameraDetector: class {
    constructor(model) {
      this.sensor = model.sensor;
    }
    async push({ index: frame, timeSeconds }) {
      const seen = { sensor: this.sensor, timeSeconds, track: 1, score: 0.9 };
      const box = { x: 10, y: 10, width: 8, height: 8 };
      return {
        detections: [{ ...seen, type: 'detection', frame, class: 'drone', box, runnerUp: false }],
        evidence: [{ ...seen, sinceSeconds: 0 }],
        cues: [],
        health: [],
      };
    }
    finish() {
      return { detections: [], evidence: [], cues: [], health: [] };
    }
  },
}));

const at = scratchFolder();
const thermal = saveClip(at('heat.mp4'), emptySky(10));
const silent = saveClip(
  at('silent.mp4'),
  emptySky(20).map((grey) => colourise(grey, BLUE_SKY)),
  'rgb24',
);
const visible = ffmpeg(
  ['-i', silent, '-f', 'lavfi', '-i', 'anoisesrc=d=2:a=0.01:seed=1', '-c:v', 'copy'],
  at('day.mp4'),
);

it('keeps two cameras apart, on one clock', async () => {
  const records = await collect(
    detect({ visible, thermal }, { thermalOffsetSeconds: 100, visibleOffsetSeconds: 103, out: at('out') }),
  );
  const first = (type, sensor) => records.find((record) => record.type === type && record.sensor === sensor);
  expect(first('detection', 'thermal')).toMatchObject({ source: thermal, track: 1, timeSeconds: 0 });
  expect(first('detection', 'visible')).toMatchObject({ source: visible, track: 2, timeSeconds: 3, frame: 0 });
  expect(first('window', 'audio')).toMatchObject({ source: visible, startSeconds: 3 });
  expect(first('incident')).toMatchObject({
    sources: [thermal, visible],
    tracks: [1, 2],
    reasons: [expect.stringMatching(/^thermal track 1/), expect.stringMatching(/^visible track 2/)],
  });
  expect(records.at(-1).cameras).toMatchObject([{ frameCount: 10 }, { sensor: 'visible', frameCount: 20 }]);
  const tracksIn = (name) =>
    readFileSync(at('out', name), 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split(',')[1]);
  expect([tracksIn('heat.mot.txt'), tracksIn('day.mot.txt')]).toEqual([Array(10).fill('1'), Array(20).fill('2')]);
});

it('hears a colour video, and draws on it in colour', async () => {
  const summary = (await collect(detect(visible, { out: at('alone') }))).at(-1);
  expect(summary).toMatchObject({ sensor: 'visible', sensorAssumed: true, sound: { source: visible } });
  const colours = [];
  for (const path of [visible, at('alone', 'day.annotated.mp4')]) {
    for await (const { chroma } of await openVideo(path, { sensor: 'visible' })) {
      colours.push([chroma.blue.at(-1), chroma.red.at(-1)]);
      break;
    }
  }
  for (const plane of [0, 1]) expect(Math.abs(colours[0][plane] - colours[1][plane])).toBeLessThan(4);
});

it('draws on a photo upright and in colour', async () => {
  const photo = sharp({ create: { width: 701, height: 401, channels: 3, background: '#6496dc' } });
  await photo.withMetadata({ orientation: 6 }).toFile(at('photo.jpg'));
  await collect(detect(at('photo.jpg'), { out: at('still') }));
  const { data, info } = await sharp(at('still', 'photo.annotated.png')).raw().toBuffer({ resolveWithObject: true });
  expect([info.width, info.height]).toEqual([401, 701]);
  for (const [place, level] of [0x64, 0x96, 0xdc].entries())
    expect(Math.abs(data.at(place - 3) - level)).toBeLessThan(4);
  expect(data.includes(Buffer.from([255, 92, 82]))).toBe(true);
});

it('takes any one sensor as a scene, but not none', async () => {
  expect((await collect(detect({ audio: visible }))).at(-1)).toMatchObject({ sensor: 'audio', sensorAssumed: false });
  await expect(collect(detect({}))).rejects.toThrow('a scene needs a file');
});

it("takes a program's own colour frames", async () => {
  const frame = { index: 0, timeSeconds: 0, width: 31, height: 31, pixels: new Uint8Array(961) };
  const withChroma = (length) => [{ ...frame, chroma: { blue: new Uint8Array(length), red: new Uint8Array(length) } }];
  expect((await collect(detectFrames(withChroma(256), { sensor: 'visible' })))[0].sensor).toBe('visible');
  await expect(collect(detectFrames(withChroma(961), { sensor: 'visible' }))).rejects.toThrow('256 values');
});
