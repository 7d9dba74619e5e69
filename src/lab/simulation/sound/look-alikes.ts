// Things that buzz, hum or hiss and are not drones.
import type { Random } from '../../../core/random.js';
import { bandPass, doppler, resonate } from './path.js';
import { hiss, rotorTimbre } from './rotors.js';
import { type Curve, gainOf, mixIn, type Synthesiser, scatter, swell, type Tone, throb } from './synthesis.js';

/** Harmonics that fall by a number of decibels an octave, with a few formants. */
function timbre(random: Random, leastSlopeDb: number, mostSlopeDb: number): Tone['harmonicDb'] {
  const [slopeDb, roughnessDb] = [random.uniform(leastSlopeDb, mostSlopeDb), random.uniform(1, 6)];
  const formants = [0, 0].map(() => ({ hz: random.logUniform(250, 4500), db: random.uniform(0, 14) }));
  return (harmonic, hz) =>
    formants.reduce(
      (level, formant) => level + formant.db / (1 + (3 * (hz / formant.hz - 1)) ** 2),
      scatter(random, roughnessDb) - slopeDb * Math.log2(harmonic),
    );
}

function rush(synth: Synthesiser, lowestHz: number, highestHz: number): Float32Array {
  const { random } = synth;
  const centreHz = random.logUniform(lowestHz, highestHz);
  const sound = bandPass(synth.noise(), centreHz / random.logUniform(1, 10), centreHz * random.logUniform(1, 4));
  for (let count = random.integer(4); count > 0; count--) {
    resonate(sound, random.logUniform(100, 7000), random.logUniform(0.7, 15), random.uniform(-6, 14));
  }
  return sound;
}

function passing(synth: Synthesiser, hz: number, topMetresPerSecond: number): Curve {
  const heard = doppler(synth.random, topMetresPerSecond, synth.seconds);
  return synth.curve((seconds) => hz * heard(seconds));
}

/** One fly, bee or mosquito, a few of them, or a hive. They come and go quickly, and make no hiss. */
function insects(synth: Synthesiser): Float32Array {
  const { random } = synth;
  const count = random.pick([1, 1, 1, 1, 1, 2, 2, 3, 7]);
  const wingbeatHz = count < 7 && random.chance(0.3) ? random.uniform(330, 750) : random.uniform(100, 270);
  const sound = new Float32Array(synth.length);
  const [unrest, swing] = [
    random.logUniform(count > 1 ? 0.015 : 0.004, 0.08),
    random.uniform(count > 1 ? 0.5 : 0.1, 1),
  ];
  for (let insect = 0; insect < count; insect++) {
    const course = synth.wander(wingbeatHz * Math.exp(scatter(random, 0.12)), unrest, random.logUniform(0.1, 0.8));
    const pitchHz = synth.wander(course, random.logUniform(0.002, 0.015), random.uniform(0.02, 0.08));
    const nearness = random.chance(0.2) ? synth.bursts(0.6, 0.2) : gainOf(-random.uniform(0, 12));
    const level = synth.wander(nearness, swing, random.logUniform(0.12, 0.8));
    synth.tone({ pitchHz, level, harmonicDb: timbre(random, count > 2 ? 8 : 4, 14) }, sound);
  }
  return sound;
}

/** From an idling diesel to a chainsaw at full throttle: one shaft, so one family of harmonics. */
function engine(synth: Synthesiser): Float32Array {
  const { random } = synth;
  const cylinders = random.pick([1, 1, 1, 2, 4, 4, 6]);
  const cycleHz = cylinders === 1 ? random.uniform(20, 240) : random.logUniform(6, 55);
  const revs = synth.wander(passing(synth, cycleHz, 15), random.logUniform(0.002, 0.2), random.logUniform(0.25, 2));
  const pitchHz = synth.wander(revs, random.logUniform(0.001, 0.015), random.uniform(0.02, 0.1));
  const [voice, unevenDb] = [timbre(random, 2, 10), random.uniform(3, 20)];
  const harmonicDb: Tone['harmonicDb'] = (n, hz) => voice(n, hz) - (n % cylinders === 0 ? 0 : unevenDb);
  const sound = synth.tone({ pitchHz, level: synth.wander(1, 0.2, 0.4), harmonicDb, pulsed: random.chance(0.5) });
  const firingHz = pitchHz.map((hz) => hz * cylinders);
  return mixIn(sound, throb(rush(synth, 150, 5000), firingHz, random.uniform(0, 0.9)), random.uniform(-18, 6));
}

/** Fans, pumps, vacuum cleaners, drills and transformers: steady motors, with the roar of the air that they move. */
function appliance(synth: Synthesiser): Float32Array {
  const { random } = synth;
  const sound = new Float32Array(synth.length);
  const motors = random.pick([1, 1, 1, 2, 2, 3]);
  for (let motor = 0; motor < motors; motor++) {
    const mains = random.chance(0.25);
    const shaftHz = mains ? random.pick([50, 60, 100, 120]) : random.logUniform(18, 750);
    const load = mains ? 0 : random.logUniform(0.0002, motor === 0 ? 0.04 : 0.002);
    const pitchHz = synth.wander(synth.wander(shaftHz, load, random.logUniform(0.4, 2.5)), load / 8, 0.05);
    const harmonicDb = random.chance(0.5) ? rotorTimbre(random, 1 + random.integer(9)) : timbre(random, 0, 10);
    synth.tone({ pitchHz, level: synth.wander(gainOf(scatter(random, 5)), 0.12, 0.3), harmonicDb }, sound);
  }
  return mixIn(sound, swell(rush(synth, 200, 6000), synth.wander(1, 0.1, 0.5)), random.uniform(-12, 16));
}

/** One or two governed propellers, or a jet's roar and the whine of its fans. */
function airplane(synth: Synthesiser): Float32Array {
  const { random } = synth;
  const jet = random.chance(0.4);
  const pitchHz = passing(synth, jet ? random.logUniform(600, 4000) : random.uniform(55, 135), 80);
  const harmonicDb = timbre(random, 4, 13);
  const sound = new Float32Array(synth.length);
  for (let engines = random.pick([1, 1, 2]); engines > 0; engines--) {
    const share = 1 + scatter(random, jet ? 0.02 : 0.003);
    const own = pitchHz.map((hz) => hz * share);
    synth.tone({ pitchHz: synth.wander(own, 0.001, 0.2), level: synth.wander(1, 0.35, 0.25), harmonicDb }, sound);
  }
  const roar = swell(rush(synth, 100, 1500), synth.wander(1, 0.2, 0.2));
  return mixIn(sound, roar, jet ? random.uniform(5, 25) : random.uniform(-12, 8));
}

/** Syllables of one speaker or several, or an animal's calls. */
function voices(synth: Synthesiser): Float32Array {
  const { random } = synth;
  const sound = new Float32Array(synth.length);
  for (let voice = random.pick([1, 1, 2, 4]); voice > 0; voice--) {
    const syllableSeconds = random.logUniform(0.12, 0.7);
    const pitchHz = synth.wander(random.logUniform(85, 500), random.uniform(0.04, 0.2), syllableSeconds);
    const level = synth.wander(synth.bursts(syllableSeconds, 0.12), 0.4, 0.15);
    synth.tone({ pitchHz, level, harmonicDb: timbre(random, 6, 13), pulsed: true }, sound);
  }
  return mixIn(sound, swell(rush(synth, 2000, 6000), synth.bursts(0.08, 0.4)), random.uniform(-30, -10));
}

/** Horns, bells and music: chords in exact tune. */
function chord(synth: Synthesiser): Float32Array {
  const { random } = synth;
  const sound = new Float32Array(synth.length);
  const [rootHz, harmonicDb] = [random.logUniform(80, 600), timbre(random, 3, 12)];
  const vibrato = random.logUniform(0.0002, 0.006);
  for (const semitones of random.shuffled([0, 3, 5, 7, 10, 12, 16]).slice(random.uniform(3, 7))) {
    const level = synth.bursts(random.logUniform(0.3, 4), 0.2);
    synth.tone({ pitchHz: synth.wander(rootHz * 2 ** (semitones / 12), vibrato, 0.09), level, harmonicDb }, sound);
  }
  return sound;
}

function sirens(synth: Synthesiser): Float32Array {
  const { random } = synth;
  const sound = new Float32Array(synth.length);
  for (let siren = random.pick([1, 1, 2]); siren > 0; siren--) {
    const [centreHz, sweepHz, start] = [random.uniform(350, 1300), random.logUniform(0.1, 5), random.uniform(0, 7)];
    const pitchHz = synth.curve((seconds) => centreHz * (1 + 0.3 * Math.sin(start + 2 * Math.PI * sweepHz * seconds)));
    synth.tone({ pitchHz, level: synth.wander(1, 0.3, 0.2), harmonicDb: timbre(random, 4, 16) }, sound);
  }
  return sound;
}

/** Birds, crickets and cicadas. */
function chirps(synth: Synthesiser): Float32Array {
  const { random } = synth;
  const sound = new Float32Array(synth.length);
  for (let singer = 1 + random.integer(3); singer > 0; singer--) {
    const pitchHz = synth.wander(
      random.uniform(1800, 6000),
      random.logUniform(0.004, 0.12),
      random.logUniform(0.01, 0.15),
    );
    const level = synth.bursts(random.logUniform(0.02, 2), random.logUniform(0.02, 0.3));
    synth.tone({ pitchHz, level, harmonicDb: timbre(random, 10, 25) }, sound);
  }
  return random.chance(0.4) ? throb(sound, synth.wander(random.logUniform(15, 200), 0.02, 0.3), 0.9) : sound;
}

/** Sawing, sweeping and scraping. */
function strokes(synth: Synthesiser): Float32Array {
  const { random } = synth;
  const rasp = throb(rush(synth, 500, 6000), synth.wander(random.logUniform(80, 600), 0.3, 0.15), random.uniform());
  return swell(rasp, synth.wander(synth.bursts(random.logUniform(0.1, 0.6), 0.1), 0.4, 0.15));
}

/** Wind, water and distant traffic. */
export function weather(synth: Synthesiser): Float32Array {
  const { random } = synth;
  return swell(rush(synth, 30, 6000), synth.wander(1, random.logUniform(0.02, 0.6), random.logUniform(0.1, 1.5)));
}

/** Gusts that buffet the microphone. */
function rumble(synth: Synthesiser): Float32Array {
  const { random } = synth;
  const cornerHz = random.logUniform(30, 400);
  const sound = bandPass(bandPass(synth.noise(), 10, cornerHz), 10, cornerHz * random.logUniform(1, 20));
  return swell(sound, synth.wander(1, random.uniform(0.3, 1), random.logUniform(0.05, 0.6)));
}

/** Wind in wires, gaps and pipes: narrow bands of noise, which look like the blurred tones of several rotors. */
function howl(synth: Synthesiser): Float32Array {
  const { random } = synth;
  const sound = rush(synth, 100, 3000);
  const [lowestHz, isPipe] = [random.logUniform(120, 1500), random.chance(0.3)];
  const gust = synth.wander(1, random.logUniform(0.005, 0.15), random.logUniform(0.4, 2));
  const isSteady = isPipe || random.chance(0.4);
  for (let count = 1 + random.integer(5); count > 0; count--) {
    const hz = Math.min(7000, lowestHz * (isPipe ? count : random.logUniform(1, 5)));
    if (isSteady) resonate(sound, hz, random.logUniform(2, 25), random.uniform(6, 26));
    else {
      const pitchHz = synth.wander(
        gust.map((share) => share * hz),
        random.logUniform(0.01, 0.08),
        0.01,
      );
      const whistle = synth.tone({ pitchHz, level: synth.wander(1, 0.6, 0.02), harmonicDb: timbre(random, 15, 30) });
      mixIn(sound, whistle, random.uniform(-15, 5));
    }
  }
  return swell(sound, synth.wander(1, random.uniform(0.1, 0.6), random.logUniform(0.3, 1.5)));
}

/** Several muffled engines at unrelated speeds, under the roar of tyres. */
function traffic(synth: Synthesiser): Float32Array {
  const { random } = synth;
  const sound = new Float32Array(synth.length);
  for (let vehicles = 2 + random.integer(3); vehicles > 0; vehicles--) {
    const firingHz = passing(synth, random.logUniform(25, 130), 20);
    const pitchHz = synth.wander(firingHz, random.logUniform(0.005, 0.15), random.uniform(1, 3));
    const level = synth.wander(gainOf(scatter(random, 4)), 0.3, 0.6);
    synth.tone({ pitchHz, level, harmonicDb: timbre(random, 7, 14) }, sound);
  }
  return mixIn(sound, swell(rush(synth, 300, 1500), synth.wander(1, 0.3, 1)), random.uniform(-10, 8));
}

/** Many distant people, who talk, shout or cheer. */
function crowd(synth: Synthesiser): Float32Array {
  const { random } = synth;
  const sound = new Float32Array(synth.length);
  const [usualHz, syllableSeconds] = [random.logUniform(130, 450), random.logUniform(0.15, 0.8)];
  for (let voice = 4 + random.integer(6); voice > 0; voice--) {
    const pitchHz = synth.wander(usualHz * Math.exp(scatter(random, 0.3)), 0.1, syllableSeconds);
    const level = synth.wander(synth.bursts(syllableSeconds, syllableSeconds), 0.5, 0.2);
    synth.tone({ pitchHz, level, harmonicDb: timbre(random, 3, 10) }, sound);
  }
  return mixIn(sound, rush(synth, 400, 1500), random.uniform(-10, 6));
}

/** What goes on at a site whether or not a drone is there. */
export const SURROUNDINGS = [weather, weather, rumble, rumble, howl, traffic, chirps] as const;

/** Those that sound most like a drone are listed more than once, so that they are drawn more often. */
export const LOOK_ALIKES: readonly ((synth: Synthesiser) => Float32Array)[] = [
  ...[insects, engine, appliance].flatMap((make) => [make, make, make, make]),
  airplane,
  voices,
  chord,
  sirens,
  chirps,
  strokes,
  weather,
  weather,
  howl,
  howl,
  traffic,
  traffic,
  crowd,
  hiss,
  hiss,
];
