// The error of bearings from four-element arrays, on simulated sound and radio: npx tsx bench/station/bearings.ts
import { type Aim, turnDegrees } from '../../src/core/angles.js';
import type { Bearing } from '../../src/core/bearing.js';
import type { IqChunk } from '../../src/core/iq.js';
import { mean, quantile } from '../../src/core/numbers.js';
import type { DroneLink } from '../../src/core/radio.js';
import { Random } from '../../src/core/random.js';
import { LIGHT_METRES_PER_SECOND } from '../../src/dsp/arrays/coherent-antennas.js';
import { coherentChannels, receiveOnArray, sectorChannels } from '../../src/lab/simulation/arrays/radio.js';
import { hearOnArray, type SoundPath } from '../../src/lab/simulation/arrays/sound.js';
import { hiss, multirotor } from '../../src/lab/simulation/sound/rotors.js';
import { RATE_HZ, Synthesiser } from '../../src/lab/simulation/sound/synthesis.js';
import { radioDetector, runRadio } from '../../src/pipeline/radio.js';
import { loadRadioModel } from '../../src/radio/model.js';
import { type BearingMeter, bearingMeterFor } from '../../src/station/sensing/bearings.js';
import { type ArrayConfig, geometryShape, placeOf } from '../../src/station/sensing/geometry-config.js';

type Trial = (random: Random, truth: Aim) => Bearing[] | Promise<Bearing[]>;

const TARGET = { degrees: 3, answeredShare: 0.9 };
/** The least that a site can state, so that the deviations are the measurement's own. */
const AIMED = { deviationDegrees: 0.01 };
const LINKS: readonly { kind: DroneLink; rateHz: number; centreHz: number }[] = [
  { kind: 'ofdm-video', rateHz: 20e6, centreHz: 2440e6 },
  { kind: 'fsk-control', rateHz: 8e6, centreHz: 866.5e6 },
  { kind: 'lora-control', rateHz: 8e6, centreHz: 866.5e6 },
];
const model = await loadRadioModel();

function square(sideMetres: number): ArrayConfig {
  const sides = [-sideMetres / 2, sideMetres / 2];
  const elements = sides.flatMap((rightMetres) => sides.map((forwardMetres) => ({ rightMetres, forwardMetres })));
  return geometryShape.array.unwrap().parse({ elements, ...AIMED });
}

function elsewhere(random: Random, truth: Aim): Aim {
  return { azimuthDegrees: truth.azimuthDegrees + random.uniform(30, 330), elevationDegrees: random.uniform(0, 15) };
}

/** Microphones are misplaced by 1 mm, and the air is from -5 to 35 °C. */
function sound(snrDb: number, trouble?: 'echoes' | 'hiss'): Trial {
  return (random, truth) => {
    const array = square(0.2);
    const synth = new Synthesiser(random, 1);
    const direct = { ...truth, sound: multirotor(synth), rangeMetres: 80, snrDb };
    const paths: SoundPath[] = [direct];
    if (trouble === 'hiss')
      paths.push({ ...direct, ...elsewhere(random, truth), sound: hiss(synth), snrDb: snrDb - 6 });
    if (trouble === 'echoes') {
      paths.push({ ...direct, elevationDegrees: -truth.elevationDegrees, rangeMetres: 81.5, snrDb: snrDb - 3 });
      paths.push({ ...direct, ...elsewhere(random, truth), rangeMetres: random.uniform(83, 110), snrDb: snrDb - 6 });
    }
    const places = array.elements
      .map(placeOf)
      .map(([x, y, z]) => [random.normal(x, 1e-3), random.normal(y, 1e-3), z] as const);
    const meter = bearingMeterFor({ name: 'array', sensor: 'audio', array }, undefined)!;
    meter.hear(hearOnArray(places, paths, random, random.uniform(328, 352)), RATE_HZ);
    const evidence = [{ sensor: 'audio', sinceSeconds: 0, timeSeconds: 1, score: 1 }] as const;
    return meter.bearingsOf({ timeSeconds: 1, evidence, cues: [], health: [], problem: undefined });
  };
}

/** Calibration is out by 2° of phase, or by 1 dB for sectors. */
function radio(snrDb: number, setUp?: 'echo' | 'wifi' | 'sectors'): Trial {
  return (random, truth) => {
    const { kind, ...tuning } = setUp === 'wifi' ? LINKS[0]! : random.pick(LINKS);
    const array = square((0.35 * LIGHT_METRES_PER_SECOND) / tuning.centreHz);
    for (const element of array.elements) element.phaseDegrees = random.uniform(-180, 180);
    const antennas = [0, 90, 180, 270].map((azimuthDegrees) => ({ azimuthDegrees, gainDb: 0 }));
    const sectors = { antennas, beamwidthDegrees: 90, frontToBackDb: 20, ...AIMED };
    const channels =
      setUp === 'sectors'
        ? sectorChannels({ ...sectors, antennas: antennas.map((each) => ({ ...each, gainDb: random.normal() })) })
        : coherentChannels(
            array.elements.map((each) => {
              return { ...each, placeMetres: placeOf(each), phaseDegrees: random.normal(each.phaseDegrees, 2) };
            }),
          );
    const direct = { ...truth, gainDb: 0, delayNanoseconds: 0 };
    const other = { ...direct, ...elsewhere(random, truth) };
    const echo = { ...other, gainDb: -10, delayNanoseconds: random.uniform(30, 300) };
    const seed = random.integer(1e6);
    const link = {
      kind,
      snrDb,
      frequencyHz: tuning.centreHz,
      seed,
      paths: setUp === 'echo' ? [direct, echo] : [direct],
    };
    const wifi = { ...link, kind: 'wifi', snrDb: snrDb + 10, frequencyHz: 2437e6, paths: [other] } as const;
    const emitters = setUp === 'wifi' ? [link, wifi] : [link];
    const geometry = setUp === 'sectors' ? { sectors } : { array };
    const meter = bearingMeterFor({ name: 'radio', sensor: 'rf', ...geometry }, undefined)!;
    return firstBearings(meter, receiveOnArray({ ...tuning, seed, seconds: 1, channels, emitters }));
  };
}

async function firstBearings(meter: BearingMeter, chunks: Iterable<IqChunk>): Promise<Bearing[]> {
  const metered = async function* (): AsyncGenerator<IqChunk> {
    for (const chunk of chunks) {
      meter.receive(chunk);
      yield chunk;
    }
  };
  for await (const step of runRadio(metered(), await radioDetector(model, {}))) {
    const bearings = meter.bearingsOf(step);
    if (bearings.length > 0) return bearings;
  }
  return [];
}

const CASES: readonly [name: string, trial: Trial, count: number, hasTarget?: true][] = [
  ['Sound, 10 dB', sound(10), 200, true],
  ['Sound, 0 dB', sound(0), 100],
  ['Sound, -10 dB', sound(-10), 100],
  ['Sound, 10 dB, ground and wall echoes', sound(10, 'echoes'), 100],
  ['Sound, 10 dB, hiss 6 dB weaker from elsewhere', sound(10, 'hiss'), 100],
  ['Radio array, 10 dB', radio(10), 60, true],
  ['Radio array, 3 dB', radio(3), 12],
  ['Radio array, 20 dB', radio(20), 12],
  ['Radio array, 10 dB, echo 10 dB weaker', radio(10, 'echo'), 12],
  ['Radio array, 10 dB, Wi-Fi 10 dB louder', radio(10, 'wifi'), 16],
  ['Radio sectors, 10 dB', radio(10, 'sectors'), 12],
];

console.log('| Simulated case | Gave a bearing | RMS error | Median error | Within 2 deviations | Target | Verdict |');
console.log('| --- | --- | --- | --- | --- | --- | --- |');
for (const [index, [name, trial, count, hasTarget]] of CASES.entries()) {
  const results: { degrees: number; isCovered: boolean }[] = [];
  let answeredCount = 0;
  for (let seed = 0; seed < count; seed++) {
    const random = new Random(index, seed);
    const truth = { azimuthDegrees: random.uniform(0, 360), elevationDegrees: random.uniform(5, 50) };
    const bearings = await trial(random, truth);
    if (bearings.length > 0) answeredCount++;
    for (const { azimuthDegrees, deviationDegrees } of bearings) {
      const degrees = Math.abs(turnDegrees(truth.azimuthDegrees, azimuthDegrees));
      results.push({ degrees, isCovered: degrees <= 2 * deviationDegrees });
    }
  }
  const errors = results.map(({ degrees }) => degrees);
  const rms = Math.sqrt(mean(errors.map((degrees) => degrees ** 2)));
  const covered = `${results.filter(({ isCovered }) => isCovered).length} of ${results.length}`;
  const isMet = rms < TARGET.degrees && answeredCount >= TARGET.answeredShare * count;
  const verdict = hasTarget ? `under ${TARGET.degrees}° | ${isMet ? 'met' : 'missed'}` : ' | ';
  const figures = `${rms.toFixed(2)}° | ${quantile(errors, 0.5).toFixed(2)}° | ${covered}`;
  console.log(`| ${name} | ${answeredCount} of ${count} | ${figures} | ${verdict} |`);
}
await model.release();
