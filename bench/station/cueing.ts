// How soon a simulated pan-tilt camera has a drone centred, from a bearing that is 15 degrees off.
// It runs on simulated time, so load does not change the result. Usage: npx tsx bench/station/cueing.ts [RUNS] [SEED]
import { loadCameraModel } from '../../src/camera/detector.js';
import { quantile } from '../../src/core/numbers.js';
import { Random } from '../../src/core/random.js';
import { drawPanorama } from '../../src/lab/simulation/ptz/sky-view.js';
import { centredSeconds, fly, MOUNT, type Sortie } from '../../test/station/cueing/closed-loop.js';

const [TARGET_SECONDS, TARGET_SHARE] = [3, 0.95];
const SLOW_MOUNT = { ...MOUNT, lagSeconds: 0.25, panDegreesPerSecond: 90, tiltDegreesPerSecond: 45 };
const CASES: [name: string, runShare: number, changes: Partial<Sortie> | typeof withBird][] = [
  ['45° lens, elevation unknown', 1, {}],
  ['45° lens, a bird 8° to 20° from the drone', 0.25, withBird],
  ['45° lens, elevation known to 5°', 0.25, { bearingHasElevation: true }],
  ['45° lens, pictures 0.15 s later than the site file says', 0.25, { latencySeconds: 0.35 }],
  ['45° lens, slow mount (90°/s, lag 0.25 s)', 0.25, { mount: SLOW_MOUNT }],
  ['24° lens, elevation unknown', 0.25, { fieldOfViewDegrees: 24 }],
];

function withBird({ seed, visitors }: Sortie): Partial<Sortie> {
  const random = new Random(seed, 1);
  const start = visitors[0]!.path(0).azimuthDegrees + random.pick([-1, 1]) * random.uniform(8, 20);
  const [elevationDegrees, acrossPerSecond] = [random.uniform(8, 35), random.pick([-4, 4])];
  const path = (time: number) => ({ azimuthDegrees: start + acrossPerSecond * time, elevationDegrees });
  return { visitors: [...visitors, { class: 'bird', spanPixels: 13, path }] };
}

function sortieOf(seed: number): Sortie {
  const random = new Random(seed);
  const [azimuthDegrees, elevationDegrees] = [random.uniform(0, 360), random.uniform(8, 35)];
  const [acrossPerSecond, upPerSecond] = [random.uniform(-6, 6), random.uniform(-1, 1)];
  const path = (time: number) => ({
    azimuthDegrees: azimuthDegrees + acrossPerSecond * time + 0.3 * Math.sin(1.7 * time),
    elevationDegrees: elevationDegrees + upPerSecond * time + 0.2 * Math.sin(2.3 * time),
  });
  return {
    seed,
    seconds: TARGET_SECONDS + 1,
    fieldOfViewDegrees: 45,
    home: { azimuthDegrees: random.uniform(0, 360), elevationDegrees: 10 },
    visitors: [{ class: 'drone', spanPixels: random.uniform(8, 16), path }],
    bearingErrorDegrees: random.pick([-15, 15]),
  };
}

const [runCount = 200, firstSeed = 1] = process.argv.slice(2).map(Number);
const model = await loadCameraModel();
const panorama = drawPanorama(firstSeed);
console.log('| Simulated camera | Runs | Centred within 3 s | Median of those | Target | Verdict |');
console.log('| --- | --- | --- | --- | --- | --- |');
for (const [name, runShare, changes] of CASES) {
  const count = Math.ceil(runShare * runCount);
  const times: number[] = [];
  for (let run = 0; run < count; run++) {
    const usual = sortieOf(firstSeed + run);
    const sortie = { ...usual, ...(typeof changes === 'function' ? changes(usual) : changes) };
    const seconds = centredSeconds(await fly(sortie, model, panorama));
    if (seconds !== undefined && seconds <= TARGET_SECONDS) times.push(seconds);
  }
  const share = times.length / count;
  const median = times.length > 0 ? `${quantile(times, 0.5).toFixed(1)} s` : 'none';
  console.log(
    `| ${name} | ${count} | ${(100 * share).toFixed(1)}% | ${median} | 95% | ${share >= TARGET_SHARE ? 'met' : 'missed'} |`,
  );
}
await model.release();
