// Multirotors and helicopters, at the source.
import type { Random } from '../../../core/random.js';
import { bandPass, doppler, resonate } from './path.js';
import { gainOf, mixIn, type Synthesiser, scatter, swell, type Tone, throb } from './synthesis.js';

/** Revolutions a minute: heavy lifters, camera drones (the commonest), racers, and toys that fit in a hand. */
const SHAFT_RPM = [
  [1600, 3600],
  [1900, 4200],
  [3600, 7500],
  [3600, 7500],
  [4500, 10_000],
  [7000, 14_000],
  [9000, 24_000],
  [22_000, 48_000],
] as const;

/** Harmonics of the shaft: strong at multiples of the blade count, weak between, and a whine at the motor's pole count. */
export function rotorTimbre(random: Random, blades: number): Tone['harmonicDb'] {
  const slopeDb = random.uniform(0.5, 11);
  const imbalanceDb = random.uniform(3, 32);
  const firstDb = random.uniform(-8, 8);
  const poles = random.pick([6, 12, 14, 18, 24, 36, 42]);
  const whineDb = random.chance(0.5) ? random.uniform(-26, 0) : -100;
  const roughnessDb = random.uniform(1.5, 5);
  const bumps = Array.from({ length: 32 }, () => scatter(random, roughnessDb));
  return (harmonic) => {
    const blade = -slopeDb * Math.log2(Math.max(1, harmonic / blades)) + (harmonic === blades ? firstDb : 0);
    const level = blade - (harmonic % blades === 0 ? 0 : imbalanceDb) + bumps[harmonic % 32]! + scatter(random, 2);
    return harmonic % poles === 0 && harmonic <= 3 * poles ? Math.max(level, whineDb + scatter(random, 4)) : level;
  };
}

/** Several rotors at nearly one speed, each corrected all the time by the flight controller, and their hiss. */
export function multirotor(
  synth: Synthesiser,
  rpm = synth.random.logUniform(...synth.random.pick<readonly [number, number]>(SHAFT_RPM)),
): Float32Array {
  const { random } = synth;
  const blades = random.pick(rpm > 12_000 ? [2, 2, 3, 3, 4] : [2, 2, 2, 2, 2, 2, 3]);
  const heard = doppler(random, random.chance(0.3) ? 20 : 2, synth.seconds);
  const flown = synth.curve((seconds) => (rpm / 60) * heard(seconds));
  const throttle = synth.wander(flown, random.logUniform(0.002, 0.06), random.logUniform(0.4, 2));
  // Rotors that turn against each other differ when it yaws, and front from back when it leans.
  const [yaw, lean, trim] = [0, 0, 0].map(() => random.logUniform(0.008, 0.13)) as [number, number, number];
  const [unrest, unrestSeconds] = [random.logUniform(0.002, 0.035), random.logUniform(0.1, 0.7)];
  const jitter = random.logUniform(0.0005, 0.008);
  const harmonicDb = rotorTimbre(random, blades);
  const gusts = synth.wander(1, random.uniform(0.03, 0.3), random.logUniform(0.2, 1.5));
  const unevenDb = random.uniform(1.5, 5);
  const sound = new Float32Array(synth.length);
  for (let rotor = random.pick([3, 4, 4, 4, 4, 4, 4, 6, 6, 8]); rotor > 0; rotor--) {
    const share = 1 + (rotor & 1 ? yaw : -yaw) / 2 + (rotor & 2 ? lean : -lean) / 2 + scatter(random, trim / 2);
    const speed = synth.wander(
      throttle.map((hz) => hz * share),
      unrest,
      unrestSeconds,
    );
    const level = synth.wander(gainOf(scatter(random, unevenDb)), 0.15, 0.3);
    synth.tone({ pitchHz: synth.wander(speed, jitter, 0.025), level, harmonicDb }, sound);
  }
  return swell(mixIn(sound, hiss(synth), random.uniform(-14, 7)), gusts);
}

/** The broadband noise of fast air. On its own it is no drone. */
export function hiss(synth: Synthesiser): Float32Array {
  const { random } = synth;
  const sound = bandPass(synth.noise(), random.logUniform(150, 3000), random.logUniform(1000, 10_000));
  return resonate(sound, random.logUniform(600, 6500), random.uniform(0.5, 2), random.uniform(-4, 10));
}

/** The slap of the main rotor, the tail rotor's buzz and a turbine's whine, all governed to a steady speed. */
export function helicopter(synth: Synthesiser): Float32Array {
  const { random } = synth;
  const heard = doppler(random, 60, synth.seconds);
  const mainHz = random.logUniform(10, 36);
  const geared = (ratio: number): Float32Array => synth.curve((seconds) => mainHz * ratio * heard(seconds));
  const falling =
    (slopeDb: number, fromHz: number): Tone['harmonicDb'] =>
    (_: number, hz: number): number =>
      -slopeDb * Math.log2(1 + hz / fromHz) + scatter(random, 2.5);
  const level = (): Float32Array => synth.wander(1, 0.2, 0.4);
  const slap = falling(random.uniform(7, 16), random.logUniform(40, 300));
  const sound = synth.tone({ pitchHz: geared(1), level: level(), harmonicDb: slap, pulsed: true });
  const tailHz = random.chance(0.85) ? random.uniform(55, 125) : random.uniform(400, 900);
  const tail = { pitchHz: geared(tailHz / mainHz), level: level(), harmonicDb: falling(random.uniform(7, 16), 200) };
  mixIn(sound, synth.tone(tail), random.uniform(-20, 2));
  const wash = bandPass(synth.noise(), random.logUniform(30, 300), random.logUniform(150, 2500));
  mixIn(sound, throb(wash, geared(1), random.uniform(0.15, 0.8)), random.uniform(-10, 8));
  if (random.chance(0.5)) {
    const whine = {
      pitchHz: geared(random.logUniform(1000, 6000) / mainHz),
      level: level(),
      harmonicDb: falling(9, 1),
    };
    mixIn(sound, synth.tone(whine), random.uniform(-35, -12));
  }
  return sound;
}
