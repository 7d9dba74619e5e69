// One simulated flight, stored in the ways that cameras and people store it.
import { mkdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { simulateSky } from '../../src/lab/simulation/flight.js';
import { encode, ffmpeg, paint, scratchFolder } from '../sources/media.js';
import { colourise, PALETTES } from '../sources/palettes.js';
import { lapwing } from './command.js';

const at = scratchFolder();
const SIZE = { width: 160, height: 128 };
const H264 = ['-preset', 'ultrafast', '-crf', '16', '-pix_fmt', 'yuv420p'];
const RAW = ['-c:v', 'rawvideo'];
const NARROW = 'format=gray16le,lut=y=7800+val/257';
const CROSSHAIR = 'drawbox=70:64:21:1:white:fill,drawbox=80:54:1:21:white:fill';
/** The segments of a clock with hundredths, as boxes: not every FFmpeg can draw text. */
const CLOCK = [2, 3, 5, 7].map((every) => `drawbox=${4 * every}:4:2:8:white:fill:enable='mod(n,${every})'`).join();

const filtered = (filter, ...more) => ['-vf', filter, ...H264, ...more];
const FORMS = {
  'h264.mp4': H264,
  'h264.mkv': H264,
  'mpeg4.avi': ['-c:v', 'mpeg4', '-q:v', '3'],
  'vp8.webm': ['-c:v', 'libvpx', '-deadline', 'realtime', '-b:v', '1M', '-pix_fmt', 'yuv420p'],
  'mjpeg.mov': ['-c:v', 'mjpeg', '-q:v', '3'],
  'tiff/%03d.tif': ['-vf', NARROW],
  'narrow.mkv': ['-vf', NARROW, '-c:v', 'ffv1'],
  'black-hot.mp4': filtered('negate'),
  'interlaced.mp4': filtered('interlace=lowpass=0', '-flags', '+ildct'),
  'unflagged.mp4': filtered('interlace=lowpass=0,setfield=prog'),
  'odd.avi': ['-vf', 'crop=157:125:1:1', '-c:v', 'ffv1'],
  '9-hz.mp4': filtered('fps=9'),
  '60-hz.mp4': filtered('fps=60'),
  'uneven.mkv': filtered("select='mod(n,7)*mod(n,3)'"),
  'overlay.mp4': filtered(`${CLOCK},${CROSSHAIR}`),
};

function saveFlight(name, flights, changes = {}) {
  const scene = { ...SIZE, frameRateHz: 30, seconds: 1.5, seed: 5, flights, ...changes };
  const frames = [...simulateSky(scene)].map(({ pixels }) => pixels);
  return { frames, path: encode(at(`${name}.nut`), frames, { ...SIZE, args: RAW }) };
}

async function summariesOf(...paths) {
  const { stdout, status } = await lapwing(['detect', '--json', '--jobs', '1', ...paths], { cwd: at() });
  expect(status).toBe(0);
  const records = stdout.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
  return records.filter(({ type }) => type === 'summary');
}

const BIRD_FORMS = ['unflagged.mp4', '9-hz.mp4', 'overlay.mp4'];

it.each([
  ['drone', 1, Object.keys(FORMS), (time) => ({ x: 30 + 25 * time, y: 36 + 6 * Math.sin(1.3 * time) })],
  ['bird', 0, BIRD_FORMS, (time) => ({ x: 140 - 48 * time, y: 34 + 7 * Math.sin(1.3 * time) })],
])('a %s gives %i incidents in any form', async (name, incidents, forms, path) => {
  const flight = saveFlight(name, [{ class: name, spanPixels: 14, path }]);
  mkdirSync(at(name, 'tiff'), { recursive: true });
  const outputs = forms.flatMap((form) => [...FORMS[form], '-threads', '1', at(name, form)]);
  const sideways = ffmpeg(['-i', flight.path, ...outputs, ...filtered('transpose=1')], at(`${name}.mp4`));
  ffmpeg(['-i', sideways, '-c', 'copy', '-metadata:s:v', 'rotate=90'], at(name, 'rotated.mp4'));
  const coloured = flight.frames.map((pixels) => colourise(pixels, PALETTES.ironbow));
  encode(at(name, 'ironbow.mp4'), coloured, { ...SIZE, format: 'rgb24', args: H264 });

  const summaries = await summariesOf(name);
  expect(summaries).toHaveLength(forms.length + 2);
  for (const summary of summaries) {
    const others = incidents ? {} : { bird: 1 };
    expect
      .soft(summary, summary.source)
      .toMatchObject({ sensor: 'thermal', incidents, healthProblems: 0, otherTracks: others });
  }
});

it('an overlay raises no alarm while the camera pans, and hides no frozen picture', async () => {
  const { path } = saveFlight('empty', [], { seconds: 5, panPixelsPerSecond: 20 });
  const overlay = `${CLOCK},${CROSSHAIR}`;
  const panning = ffmpeg(['-i', path, ...filtered(overlay)], at('panning.mp4'));
  const freeze = 'trim=end_frame=1,loop=149:1,setpts=N/30/TB';
  const frozen = ffmpeg(['-i', path, ...filtered(`${freeze},${overlay}`, '-preset', 'veryfast')], at('frozen.mp4'));
  // In a sky that a codec has made perfectly still, a target at the edge is all that changes, as a clock would be.
  const crossing = Array.from({ length: 150 }, (_, n) =>
    paint(SIZE.width, SIZE.height, (x, y) => 40 + y + 170 * Math.exp(-((x - 5 - n) ** 2 + (y - 9) ** 2) / 8)),
  );
  const alive = encode(at('alive.nut'), crossing, { ...SIZE, args: RAW });
  expect(await summariesOf(panning, frozen, alive)).toMatchObject([
    { incidents: 0, healthProblems: 0 },
    { incidents: 0, healthProblems: 1 },
    { healthProblems: 0 },
  ]);
});
