// npx tsx bench/sound-validation.ts GATHERED DRONES MODEL...
// Compares sound models at equal false alarms, without test data. GATHERED is what scripts/gather-sounds.js wrote, and
// its `val` part is used. DRONES is a dataset whose `train` drones are used; those that a model has heard flatter it.
import { SoundDetector } from '../src/acoustic/detector.js';
import { loadSoundModel, type SoundModel } from '../src/acoustic/model.js';
import { logit } from '../src/core/numbers.js';
import { Random } from '../src/core/random.js';
import { loudnessOf } from '../src/core/sound.js';
import { excerpt } from '../src/lab/acoustic/examples.js';
import { readSamples } from '../src/lab/acoustic/library.js';
import { type LabelledSound, loadSounds } from '../src/lab/datasets/sounds.js';
import { outOf } from '../src/lab/evaluation/tables.js';
import { weather } from '../src/lab/simulation/sound/look-alikes.js';
import { propagate } from '../src/lab/simulation/sound/path.js';
import { multirotor } from '../src/lab/simulation/sound/rotors.js';
import { mixIn, RATE_HZ, Synthesiser } from '../src/lab/simulation/sound/synthesis.js';
import { markdownTable } from './suite.js';

const PIECE_SECONDS = 5;
const MIXTURES = 120;
const FALSE_SHARE = 0.01;

const [gathered, droneDataset, ...paths] = process.argv.slice(2);
if (paths.length === 0) throw new Error('Name the gathered sound, a dataset with drones, and models.');
const random = new Random(2024);

async function piecesOf(sounds: readonly LabelledSound[]): Promise<Float32Array[]> {
  const pieces = [];
  for (const { path } of sounds) {
    const samples = await readSamples(path, RATE_HZ);
    for (let start = 0; start + 2.5 * RATE_HZ <= samples.length; start += PIECE_SECONDS * RATE_HZ) {
      pieces.push(samples.subarray(start, start + PIECE_SECONDS * RATE_HZ));
    }
  }
  return pieces;
}

const others = await piecesOf(loadSounds(gathered!, { split: 'val' }));
const drones = await piecesOf(loadSounds(droneDataset!, { split: 'train' }).filter((sound) => sound.class === 'drone'));

const played = (piece: Float32Array, speed: number): Float32Array =>
  excerpt([piece], Math.floor(piece.length / speed), speed, random);
const inWind = (piece: Float32Array): Float32Array =>
  mixIn(piece.slice(), weather(new Synthesiser(random, piece.length / RATE_HZ)), 6);
function amongOthers(piece: Float32Array, ratioDb: number): Float32Array {
  const other = random.pick(others);
  const looped = piece.map((_, at) => other[at % other.length]!);
  return mixIn(piece.slice(), looped, -ratioDb);
}
function simulatedDrone(): Float32Array {
  const synth = new Synthesiser(random, PIECE_SECONDS);
  return propagate(multirotor(synth), synth);
}
const mixtures = (make: (drone: Float32Array) => Float32Array): Float32Array[] =>
  Array.from({ length: MIXTURES }, (_, at) => make(drones[at % drones.length]!));

const droneFree = {
  'Other sounds': others,
  'Other sounds, slower and faster': others.flatMap((piece) => [played(piece, 0.7), played(piece, 1.4)]),
  'Other sounds in simulated wind': others.map(inWind),
};
const withDrones = {
  Drones: drones,
  'Drones, slower and faster': mixtures((drone) => played(drone, random.logUniform(0.6, 1.7))),
  'Drones among other sounds, 0 dB': mixtures((drone) => amongOthers(drone, 0)),
  'Drones among other sounds, -6 dB': mixtures((drone) => amongOthers(drone, -6)),
  'Drones in simulated wind, -6 dB': mixtures(inWind),
  'Simulated drones among other sounds, 0 dB': mixtures(() => amongOthers(simulatedDrone(), 0)),
};

/** The highest bar, in log-odds, at which the piece would raise the alarm. */
async function strengthOf(piece: Float32Array, model: SoundModel): Promise<number> {
  const { alarmLooks, looksPerSecond } = model.recipe;
  const detector = new SoundDetector({ ...model, recipe: { ...model.recipe, alarmLogOdds: -2 } });
  const gain = 0.03 / loudnessOf(piece);
  const { evidence } = await detector.push({ timeSeconds: 0, rateHz: RATE_HZ, samples: piece.map((at) => at * gain) });
  const lookedShare = (seconds: number): number => Math.min(1, (1 + (seconds - 1) * looksPerSecond) / alarmLooks);
  return Math.max(...evidence.map(({ score, timeSeconds }) => logit(score) * lookedShare(timeSeconds)));
}

for (const path of paths) {
  const model = await loadSoundModel(path);
  const strengths = new Map<string, number[]>();
  for (const [name, pieces] of Object.entries({ ...droneFree, ...withDrones })) {
    strengths.set(name, []);
    for (const piece of pieces) strengths.get(name)!.push(await strengthOf(piece, model));
  }
  await model.release();
  const falseOnes = Object.keys(droneFree).flatMap((name) => strengths.get(name)!);
  const evenBar = Float64Array.from(falseOnes)
    .sort()
    .at(-1 - Math.floor(FALSE_SHARE * falseOnes.length))!;
  const rows = [...strengths].map(([name, all]) => [
    name,
    ...[model.recipe.alarmLogOdds, evenBar].map((bar) => outOf(all.filter((each) => each > bar).length, all.length)),
  ]);
  console.log(markdownTable([path, 'Alarms', `At ${100 * FALSE_SHARE}% false (bar ${evenBar.toFixed(2)})`], rows));
}
