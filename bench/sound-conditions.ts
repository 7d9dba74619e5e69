// npx tsx bench/sound-conditions.ts DATASET [MODEL]
// Evaluates on altered copies of a dataset of sound that the model has not heard: quieter, resampled, and in noise.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loudnessOf } from '../src/core/sound.js';
import { readSamples } from '../src/lab/acoustic/library.js';
import { type LabelledSound, loadSounds } from '../src/lab/datasets/sounds.js';
import { evaluateSound } from '../src/lab/evaluation/evaluate-sound.js';
import { outOf, percent } from '../src/lab/evaluation/tables.js';
import { mixIn, RATE_HZ } from '../src/lab/simulation/sound/synthesis.js';
import { outputOf } from './measure.js';
import { markdownTable } from './suite.js';

const FILTERS = {
  '-20 dB, 16-bit': 'volume=-20dB',
  'Resampled to 16 kHz': 'aresample=16000',
  'Resampled to 8 kHz': 'aresample=8000',
};
const RATIOS_DB = [10, 5, 0, -5, -10];
const NOISES_PER_DRONE = 4;

const [dataset, model] = process.argv.slice(2);
if (!dataset) throw new Error('Name a dataset of sound.');
const scratch = mkdtempSync(join(tmpdir(), 'lapwing-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

async function row(label: string, sounds: readonly LabelledSound[]): Promise<string[]> {
  const pooled = sounds.map((sound) => ({ ...sound, split: undefined }));
  const { leftOut, splits } = await evaluateSound(pooled, { model, jobs: 1 });
  // Altered copies would no longer be recognised as training data.
  if (leftOut.length > 0) throw new Error(`The model was trained on ${leftOut.length} of these recordings.`);
  const { droneRecordings, missed, otherRecordings, falseAlarms, byClass } = splits[0]!.scores;
  const others = otherRecordings > 0 ? outOf(falseAlarms.length, otherRecordings) : '';
  return [label, outOf(droneRecordings - missed.length, droneRecordings), percent(byClass.drone.recall), others];
}

function copy(sound: LabelledSound, place: number, ...args: string[]): LabelledSound {
  const path = join(scratch, `${place}.wav`);
  outputOf(['ffmpeg', '-v', 'error', '-y', ...args, path]);
  return { ...sound, path };
}

/** Backgrounds that sound in every second, so that the ratio holds throughout. */
async function unbrokenNoises(sounds: readonly LabelledSound[]): Promise<Float32Array[]> {
  const noises = [];
  for (const { path } of sounds.filter((sound) => sound.class === 'background')) {
    const noise = await readSamples(path, RATE_HZ);
    const seconds = Array.from({ length: noise.length / RATE_HZ }, (_, at) =>
      noise.subarray(at * RATE_HZ, (at + 1) * RATE_HZ),
    );
    if (seconds.every((second) => loudnessOf(second) > loudnessOf(noise) / 2)) noises.push(noise);
  }
  return noises;
}

const sounds = loadSounds(dataset);
const rows = [await row('As recorded', sounds)];
for (const [label, filter] of Object.entries(FILTERS)) {
  rows.push(
    await row(
      label,
      sounds.map((sound, place) => copy(sound, place, '-i', sound.path, '-af', filter)),
    ),
  );
}
const noises = await unbrokenNoises(sounds);
const drones = [];
for (const sound of sounds.filter((each) => each.class === 'drone')) {
  drones.push(...Array(NOISES_PER_DRONE).fill({ sound, samples: await readSamples(sound.path, RATE_HZ) }));
}
for (const ratioDb of RATIOS_DB) {
  const mixtures = drones.map(({ sound, samples }, place, { length }) => {
    const noise = noises[Math.floor((place * noises.length) / length)]!;
    const mixed = mixIn(
      samples.slice(),
      Float32Array.from(samples, (_, at) => noise[at % noise.length]!),
      -ratioDb,
    );
    const [raw, gain] = [join(scratch, 'mixed.f32'), 0.03 / loudnessOf(mixed)];
    writeFileSync(
      raw,
      mixed.map((sample) => sample * gain),
    );
    return copy(sound, place, '-f', 'f32le', '-ar', `${RATE_HZ}`, '-i', raw);
  });
  rows.push(await row(`Constructed mixtures at ${ratioDb} dB`, mixtures));
}
console.log(
  markdownTable(
    ['Condition', 'Drones with an incident', 'Drone windows recalled (%)', 'Others with an incident'],
    rows,
  ),
);
