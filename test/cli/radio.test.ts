import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { DEMO_SCENE, simulateSky } from '../../src/lab/simulation/flight.js';
import { openIq, writeSigmf } from '../../src/sources/iq/index.js';
import { writeVideo } from '../../src/sources/video.js';
import { saveSound, wind } from '../acoustic/sounds.js';
import { emptySky, saveClip } from '../pipeline/clips.js';
import { captureOf, inEightBits, onTheAir, RATE_HZ } from '../pipeline/receivers.js';
import { describeWithRealData, realData } from '../shared-data.js';
import { ffmpeg, scratchFolder } from '../sources/media.js';

const at = scratchFolder();
const MAIN = join(import.meta.dirname, '../../dist/cli/main.js');
const HACKRF = ['--rf-format', 'ci8', '--rate', '20e6'];
const lapwing = (args, input) => spawnSync(process.execPath, [MAIN, ...args], { cwd: at(), encoding: 'utf8', input });
function detect(args, input) {
  const { status, stdout, stderr } = lapwing(['detect', '--json', ...args], input);
  const records = stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  return { status, stderr, of: (type) => records.filter((record) => record.type === type) };
}

const drone = onTheAir('droneid', 0.01);
const noise = onTheAir(undefined, 0.01);

beforeAll(async () => {
  mkdirSync(at('air'));
  await writeSigmf(at('air/drone'), [captureOf(drone)]);
  await writeSigmf(at('air/wifi'), [captureOf(onTheAir('wifi', 0.05))]);
  await writeSigmf(at('quiet'), [captureOf(noise)]);
  await writeSigmf(at('dead'), [captureOf(noise.map(() => 0))]);
  writeFileSync(at('air/labels.json'), JSON.stringify(Array.from({ length: 2000 }, (_, place) => place)));
  writeFileSync(at('drone.bin'), inEightBits(drone));
  saveSound(at('wind.wav'), wind(2));
  saveClip(at('sky.mp4'), emptySky(20));
});

describe('radio alone', () => {
  it('reads a SigMF pair once, and says what it saw in milliseconds', () => {
    const { status, stdout } = lapwing(['detect', 'air/drone.sigmf-data', 'air/drone.sigmf-meta']);
    expect(status).toBe(0);
    expect(stdout).toMatch(
      /^air.drone.sigmf-meta\n {2}rf, 20 MS\/s, tuned to 2437 MHz, 10 ms\n {2}Assumed rf, because/,
    );
    expect(stdout).toMatch(/Incident .* ms to .* ms, alerted at 10 ms/);
    expect(stdout).toMatch(/rf: DroneID-like bursts, 9 MHz, at 243\d\.\d MHz, drone [\d.]+ for [\d.]+ ms/);
    expect(stdout).not.toContain('recordings');
  });

  it('finds the recordings in a folder, and reports Wi-Fi with no incident', () => {
    const { status, of } = detect(['air', '--jobs', '2']);
    const [droneFile, wifiFile] = ['drone', 'wifi'].map((name) => join('air', `${name}.sigmf-meta`));
    expect([status, of('summary').length]).toEqual([0, 2]);
    expect(of('incident')).toMatchObject([{ source: droneFile, sensors: ['rf'], alerted: 0.01 }]);
    expect(of('emitter')).toContainEqual(expect.objectContaining({ source: wifiFile, kind: 'wifi', drone: false }));
    const burst = of('burst').find(({ kind }) => kind === 'droneid');
    expect(burst).toMatchObject({ sensor: 'rf', source: droneFile, drone: true, tuning: 2437e6 });
    expect(burst.start).toBeCloseTo(burst.firstSample / RATE_HZ, 6);
    expect(Math.abs(burst.high - burst.low - 9e6)).toBeLessThan(1e6);
    expect(Math.abs(burst.low - 2437e6)).toBeLessThan(10e6);
  });

  it('reads headerless I/Q from a pipe as from a file', () => {
    const filed = detect(['drone.bin', ...HACKRF]);
    const piped = detect(['-', ...HACKRF, '--frequency', '2437e6', '--out', 'piped'], inEightBits(drone));
    expect(filed.stderr).toMatch(/Assumed rf.*--frequency sets it/s);
    expect([filed.of('incident').length, piped.of('incident').length]).toEqual([1, 1]);
    expect(piped.of('burst').map(({ low }) => low - 2437e6)).toEqual(filed.of('burst').map(({ low }) => low));
    expect(readdirSync(at('piped')).sort()).toEqual(['stdin.annotated.sigmf-meta', 'stdin.report.html']);
  });

  it('reads a DroneRF pair as two channels, in either reading', () => {
    const text = (samples) => Array.from(samples, (value) => Math.round(value * 2 ** 15).toFixed(6)).join(',');
    writeFileSync(at('11000L_0.csv'), text(onTheAir(undefined, 0.002, 2420e6, 40e6)));
    writeFileSync(at('11000H_0.csv'), text(onTheAir('droneid', 0.004, 2460e6, 40e6)));
    const { of } = detect(['11000H_0.csv', '11000L_0.csv']);
    expect(of('summary')).toMatchObject([{ duration: 0.004, radio: { channels: 2, tunings: [2420e6, 2460e6] } }]);
    expect(of('emitter').find(({ kind }) => kind === 'droneid')).toMatchObject({ channel: 1, tuning: 2460e6 });
    expect(detect(['11000L_0.csv', '--csv-reading', 'real']).of('summary')[0].duration).toBe(0.008);
  });

  it('leaves a stereo WAV as sound, and names the flag that did nothing', () => {
    ffmpeg(['-i', at('wind.wav'), '-ac', '2', '-ar', '96000'], at('stereo.wav'));
    const { of, stderr } = detect(['stereo.wav', '--rate', '2e6']);
    expect(of('summary')).toMatchObject([{ sensor: 'audio' }]);
    expect(stderr).toContain('--rate: not used');
  });

  it.each([
    [['drone.bin'], /^lapwing: drone.bin: .*give --rf-format and --rate/],
    [['--rf', 'drone.bin', '--rate', '20e6'], /drone.bin: .*give --rf-format/],
    [['-', '--rf-format', 'ci8'], /^lapwing: standard input: .*--rate HZ/],
    [
      ['--audio', 'wind.wav', '--rf', 'drone.bin', '--rf-format', 'ci8', '--rate', '20'],
      /^lapwing: drone.bin: .*20 Hz/,
    ],
  ])('refuses %j in one line', (args, message) => {
    const { status, stderr } = lapwing(['detect', ...args]);
    expect([status, ...stderr.trimEnd().split('\n')]).toEqual([1, expect.stringMatching(message)]);
  });

  it.skipIf(process.platform === 'win32')('stops when told to, though its pipe has stalled', async () => {
    const child = spawn(process.execPath, [MAIN, 'detect', '-', '--json', ...HACKRF, '--out', at('stopped')]);
    child.stdin.on('error', () => {}).write(new Uint8Array(inEightBits(onTheAir('droneid', 0.055)).buffer));
    const exited = once(child, 'exit');
    await Promise.race([once(child.stdout, 'data'), exited]);
    await new Promise((done) => setTimeout(done, 500));
    child.kill();
    expect((await exited)[0]).toBe(143);
    expect(readdirSync(at('stopped'))).toEqual([]);
  });
});

describe('a scene', () => {
  it("puts the radio on the first sensor's clock, and in its report", () => {
    const files = ['--thermal', 'sky.mp4', '--audio', 'wind.wav', '--rf', 'air/drone.sigmf-meta'];
    const { of } = detect([
      ...files,
      '--thermal-offset',
      '100',
      '--audio-offset',
      '100',
      '--rf-offset',
      '101.5',
      '--out',
      'scene',
    ]);
    expect(of('incident')).toMatchObject([{ sensors: ['rf'], alerted: 1.51 }]);
    expect(of('burst').every(({ source, start }) => source === files[5] && start >= 1.5)).toBe(true);
    expect(of('summary')).toMatchObject([{ sensor: 'thermal', radio: { source: files[5] } }]);
    expect(readFileSync(at('scene/sky.report.html'), 'utf8')).toMatch(/"Sound".*"Radio".*at 0:01.5 on the timeline/s);
  });

  it('lets a camera raise the alarm beside a quiet radio', async () => {
    const scene = { ...DEMO_SCENE, seconds: 6 };
    await writeVideo(at('flight.mp4'), scene, simulateSky(scene));
    const { of } = detect(['--thermal', 'flight.mp4', '--rf', 'quiet.sigmf-meta']);
    expect([of('incident'), of('health')]).toMatchObject([[{ sensors: ['thermal'] }], []]);
  });

  it('never takes a dead radio for a clear sky', () => {
    const { status, stdout } = lapwing(['detect', '--audio', 'wind.wav', '--rf', 'dead.sigmf-meta', '--out', 'dead']);
    expect(status).toBe(0);
    expect(stdout).toMatch(/Cannot tell.*rf had no signal/s);
  });
});

it("annotates beside the data, keeps the user's files, and passes over its own results", async () => {
  mkdirSync(at('own'));
  for (const end of ['data', 'meta']) copyFileSync(at(`air/drone.sigmf-${end}`), at(`own/drone.sigmf-${end}`));
  writeFileSync(at('own/drone.annotated.sigmf-meta'), 'mine');
  detect(['own', '--out', 'own']);
  const { of } = detect(['own', '--out', 'own']);
  expect(of('summary')).toHaveLength(1);
  expect(readdirSync(at('own'))).toHaveLength(5);
  expect(readFileSync(at('own/drone.annotated.sigmf-meta'), 'utf8')).toBe('mine');
  expect(readFileSync(at('own/drone.sigmf-meta'))).toEqual(readFileSync(at('air/drone.sigmf-meta')));
  const { metadata, sampleCount } = await openIq(at('own/drone-2.annotated.sigmf-meta'));
  expect(sampleCount).toBe(drone.length / 2);
  expect(
    metadata.annotations
      .map((each) => [each['core:sample_start'], each['core:freq_lower_edge'], each['core:label']])
      .sort(),
  ).toEqual(
    of('burst')
      .map(({ firstSample, low, kind }) => [firstSample, low, kind])
      .sort(),
  );
});

it('trains a model on simulation, which detect and evaluate then take', () => {
  expect(lapwing(['train', 'rf', '--scenes', '6', '--steps', '3', '--out', 'own.onnx']).stdout).toContain(
    'Wrote own.onnx',
  );
  const scores = (args) =>
    detect(['air/drone.sigmf-meta', ...args])
      .of('burst')
      .map(({ score }) => score);
  const own = scores(['--model', 'own.onnx']);
  expect(own.length).toBeGreaterThan(0);
  expect(own).not.toEqual(scores([]));
  const { stdout } = lapwing(['evaluate', 'rf', '--model', 'own.onnx', '--trials', '0', '--drone-free-seconds', '1']);
  expect(stdout).toMatch(/incidents? in simulated drone-free signal.*2.048 MS\/s +0.5 +1/s);
});

describeWithRealData('real signals', () => {
  it('name both frequencies of the DroneID capture, and raise nothing on an access point', () => {
    const { of } = detect([realData('rf/droneid'), realData('rf/wifi'), '--jobs', '1']);
    expect([of('summary').length, of('incident').length]).toEqual([17, 1]);
    expect(of('incident')[0].reasons.join()).toMatch(/DroneID-like bursts, 9 MHz, at 2459.5 MHz.*at 244[45].\d MHz/);
  });
});
