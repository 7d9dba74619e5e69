// The parts that simulated sounds are made of: slow curves, harmonic tones and noise.
import { Random } from '../../../core/random.js';
import { loudnessOf } from '../../../core/sound.js';
import { realFft } from '../../../dsp/fft.js';

export const RATE_HZ = 16_000;
/** Samples for each point of a curve. */
const STEP = 40;
const TABLE_BITS = 11;
const TABLE = 2 ** TABLE_BITS;

/** A quantity that changes slowly, such as a pitch or a level, through one sound. */
export type Curve = Float32Array;

export interface Tone {
  readonly pitchHz: Curve;
  readonly level: Curve;
  /** The strength of each harmonic, counted from 1. */
  readonly harmonicDb: (harmonic: number, hz: number) => number;
  /** Harmonics in phase make a train of pulses. */
  readonly pulsed?: boolean;
}

export const gainOf = (decibels: number): number => Math.exp(decibels * (Math.LN10 / 20));

const whiteNoise = ((): Float32Array => {
  const random = new Random(0);
  return Float32Array.from({ length: 2 ** 18 }, () => random.normal());
})();

/** As `random.normal`, from a table, which is several times faster. */
export function scatter(random: Random, deviation: number): number {
  return deviation * whiteNoise[random.integer(whiteNoise.length)]!;
}

/** Draws the parts of one sound of a given length. */
export class Synthesiser {
  readonly length: number;
  private readonly points: number;

  constructor(
    readonly random: Random,
    readonly seconds: number,
  ) {
    this.length = Math.round(seconds * RATE_HZ);
    this.points = Math.ceil(this.length / STEP) + 1;
  }

  curve(valueAt: (seconds: number) => number): Curve {
    const curve = new Float32Array(this.points);
    for (let point = 0; point < curve.length; point++) curve[point] = valueAt((point * STEP) / RATE_HZ);
    return curve;
  }

  /** `around`, straying smoothly by a share of about `depth` every `periodSeconds`. */
  wander(around: Curve | number, depth: number, periodSeconds: number): Curve {
    const curve = typeof around === 'number' ? new Float32Array(this.points).fill(around) : around.slice();
    const draw = (): number => Math.exp(scatter(this.random, depth));
    const stride = STEP / RATE_HZ / periodSeconds;
    let [from, to, place] = [draw(), draw(), this.random.uniform()];
    for (let point = 0; point < curve.length; point++, place += stride) {
      if (place >= 1) [from, to, place] = [to, draw(), place % 1];
      curve[point]! *= from + (to - from) * place * place * (3 - 2 * place);
    }
    return curve;
  }

  /** 1 while on and 0 while off, with short ramps. */
  bursts(onSeconds: number, offSeconds: number): Curve {
    let on = this.random.chance(0.7);
    let [untilSeconds, level] = [this.random.uniform(0, on ? onSeconds : offSeconds), Number(on)];
    return this.curve((seconds) => {
      if (seconds > untilSeconds) {
        on = !on;
        untilSeconds += (on ? onSeconds : offSeconds) * this.random.uniform(0.5, 1.5);
      }
      level += (Number(on) - level) * 0.2;
      return level;
    });
  }

  /** Adds a tone whose loudness is its `level`. It fades between two waveforms, so that harmonics flicker singly. */
  tone({ pitchHz, level, harmonicDb, pulsed }: Tone, out: Float32Array = new Float32Array(this.length)): Float32Array {
    const { random } = this;
    let topHz = 0;
    for (let point = 0; point < pitchHz.length; point++) topHz = Math.max(topHz, pitchHz[point]!);
    const tables = new Float32Array(2 * TABLE);
    let power = 1e-20;
    for (let harmonic = 1; harmonic < Math.min(TABLE / 6, RATE_HZ / 2 / topHz); harmonic++) {
      const strength = gainOf(harmonicDb(harmonic, harmonic * topHz));
      const phase = pulsed ? scatter(random, 0.4) : random.uniform(0, 2 * Math.PI);
      tables[2 * harmonic] = strength * Math.cos(phase);
      tables[2 * harmonic + 1] = strength * Math.sin(phase);
      tables[TABLE + 2 * harmonic] = scatter(random, 0.35 * strength);
      tables[TABLE + 2 * harmonic + 1] = scatter(random, 0.35 * strength);
      power += 2 * strength * strength;
    }
    realFft(tables, TABLE, 'inverse');
    const flicker = this.wander(1, 0.7, random.logUniform(0.08, 0.5));
    const scale = 1 / Math.sqrt(power);
    play(out, tables, random.integer(2 ** 31), { pitchHz, level, flicker }, scale);
    return out;
  }

  noise(): Float32Array {
    const out = new Float32Array(this.length);
    for (let filled = 0; filled < out.length; ) {
      const start = this.random.integer(whiteNoise.length / 2);
      const part = whiteNoise.subarray(start, start + out.length - filled);
      out.set(part, filled);
      filled += part.length;
    }
    return out;
  }
}

/** The phase is a 32-bit fraction of a turn. */
function play(
  out: Float32Array,
  tables: Float32Array,
  startPhase: number,
  { pitchHz, level, flicker }: Record<'pitchHz' | 'level' | 'flicker', Curve>,
  scale: number,
): void {
  let phase = startPhase | 0;
  for (let point = 0, at = 0; at < out.length; point++) {
    const advance = ((pitchHz[point]! / RATE_HZ) * 2 ** 32) | 0;
    const other = Math.log(flicker[point]!);
    const slope = ((level[point + 1]! - level[point]!) * scale) / STEP;
    let gain = level[point]! * scale;
    for (const end = Math.min(out.length, at + STEP); at < end; at++) {
      const index = phase >>> (32 - TABLE_BITS);
      const here = tables[index]!;
      const share = (phase & (2 ** (32 - TABLE_BITS) - 1)) * 2 ** (TABLE_BITS - 32);
      out[at]! += gain * (here + (tables[(index + 1) & (TABLE - 1)]! - here) * share + other * tables[TABLE + index]!);
      phase = (phase + advance) | 0;
      gain += slope;
    }
  }
}

/** Multiplies by a curve, in place. */
export function swell(sound: Float32Array, level: Curve): Float32Array {
  for (let point = 0, at = 0; at < sound.length; point++) {
    const slope = (level[point + 1]! - level[point]!) / STEP;
    let gain = level[point]!;
    for (const end = Math.min(sound.length, at + STEP); at < end; at++, gain += slope) sound[at]! *= gain;
  }
  return sound;
}

/** Makes a sound throb at a pitch, in place. `depth` is from 0 to 1. */
export function throb(sound: Float32Array, pitchHz: Curve, depth: number): Float32Array {
  let phase = pitchHz[0]! % 1;
  for (let point = 0, at = 0; at < sound.length; point++) {
    const advance = pitchHz[point]! / RATE_HZ;
    for (const end = Math.min(sound.length, at + STEP); at < end; at++) {
      phase += phase >= 1 ? advance - 1 : advance;
      const fall = (1 - phase) * (1 - phase);
      sound[at]! *= 1 - depth + 3 * depth * fall * fall;
    }
  }
  return sound;
}

/** Adds `other` to `sound`, in place, at a loudness relative to it. */
export function mixIn(sound: Float32Array, other: Float32Array, relativeDb: number): Float32Array {
  const gain = (gainOf(relativeDb) * loudnessOf(sound)) / (loudnessOf(other) || 1);
  for (let at = 0; at < sound.length; at++) sound[at]! += gain * other[at]!;
  return sound;
}
