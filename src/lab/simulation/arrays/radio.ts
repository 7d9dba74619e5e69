// Simulated emitters as each channel of a direction-finding receiver hears them.
import { type Aim, radiansOf, turnDegrees, unitVectorOf } from '../../../core/angles.js';
import type { IqChunk } from '../../../core/iq.js';
import { dot } from '../../../core/numbers.js';
import { Random } from '../../../core/random.js';
import { type Antenna, LIGHT_METRES_PER_SECOND } from '../../../dsp/arrays/coherent-antennas.js';
import { lossDb, type Sectors } from '../../../dsp/arrays/sectors.js';
import { complexFft } from '../../../dsp/fft.js';
import { MIXER_CAPACITY } from '../../../dsp/mixer.js';
import { CLEAN_RECEIVER, noiseBank } from '../radio/receiver.js';
import { type RadioScene, type SimulatedEmitter, simulateRadio } from '../radio/simulate.js';

/** One way by which an emitter arrives. The direct one has a gain and a delay of 0. */
export interface RadioPath extends Aim {
  readonly gainDb: number;
  readonly delayNanoseconds: number;
}

/** What one channel does to a wave: its gain, its phase at the tuning, and its delay. */
export type Channel = (from: Aim, centreHz: number) => { gainDb: number; phase: number; delaySeconds: number };

export interface ArrayScene extends Pick<RadioScene, 'seed' | 'rateHz' | 'centreHz' | 'seconds'> {
  readonly channels: readonly Channel[];
  readonly emitters: readonly (SimulatedEmitter & { readonly paths: readonly RadioPath[] })[];
}

/** Each emitter is drawn this far over its own noise, which then counts for nothing beside the channels'. */
const QUIET_DB = 50;
const LENGTH = MIXER_CAPACITY;

export function coherentChannels(antennas: readonly Antenna[]): Channel[] {
  return antennas.map(({ placeMetres, phaseDegrees, delayNanoseconds }) => (from, centreHz) => {
    const earlySeconds = dot(placeMetres, unitVectorOf(from)) / LIGHT_METRES_PER_SECOND;
    const phase = radiansOf(phaseDegrees) + 2 * Math.PI * centreHz * earlySeconds;
    return { gainDb: 0, phase, delaySeconds: delayNanoseconds * 1e-9 - earlySeconds };
  });
}

export function sectorChannels(sectors: Sectors): Channel[] {
  return sectors.antennas.map(({ azimuthDegrees, gainDb }, index) => (from) => {
    const offAxisDegrees = turnDegrees(azimuthDegrees, from.azimuthDegrees);
    return { gainDb: gainDb - lossDb(sectors, offAxisDegrees), phase: index * from.azimuthDegrees, delaySeconds: 0 };
  });
}

/** The channels come in turn, and each chunk reuses the memory of the last. The length is rounded up to whole chunks. */
export function* receiveOnArray({ channels, emitters, ...scene }: ArrayScene): Generator<IqChunk> {
  const { rateHz, centreHz } = scene;
  const chunkCount = Math.ceil((scene.seconds * rateHz) / LENGTH);
  const receiver = { ...CLEAN_RECEIVER, noiseDbfs: CLEAN_RECEIVER.noiseDbfs - QUIET_DB, bits: 24 };
  const voices = emitters.map((emitter) => ({
    chunks: simulateRadio({
      ...scene,
      split: 'held-out',
      seconds: (chunkCount * LENGTH) / rateHz,
      receiver,
      emitters: [{ ...emitter, snrDb: emitter.snrDb + QUIET_DB }],
    }),
    responses: channels.map((channel) => responseOf(channel, emitter.paths, scene)),
  }));
  const [random, bank] = [new Random(scene.seed), noiseBank(receiver.filter)];
  const noiseGain = 10 ** (CLEAN_RECEIVER.noiseDbfs / 20);
  const samples = new Float32Array(2 * LENGTH);
  for (let firstSample = 0; firstSample < chunkCount * LENGTH; firstSample += LENGTH) {
    const spectra = voices.map(({ chunks }): Float32Array => chunks.next().value.samples);
    for (const spectrum of spectra) complexFft(spectrum, LENGTH, 'forward');
    for (const channel of channels.keys()) {
      samples.fill(0);
      for (const [at, { responses }] of voices.entries()) addProduct(samples, spectra[at]!, responses[channel]!);
      complexFft(samples, LENGTH, 'inverse');
      addScaled(samples, bank.subarray(2 * random.integer(bank.length / 2 - LENGTH)), noiseGain);
      const timeSeconds = firstSample / rateHz;
      yield { timeSeconds, rateHz, centreHz, channel, firstSample, continues: firstSample > 0, samples };
    }
  }
}

function responseOf(
  channel: Channel,
  paths: readonly RadioPath[],
  { rateHz, centreHz }: Pick<RadioScene, 'rateHz' | 'centreHz'>,
): Float32Array {
  const response = new Float32Array(2 * LENGTH);
  for (const path of paths) {
    const { gainDb, phase, delaySeconds } = channel(path, centreHz);
    const gain = 10 ** ((gainDb + path.gainDb) / 20) / LENGTH;
    for (let bin = 0; bin < LENGTH; bin++) {
      const offsetHz = (bin / LENGTH - Math.round(bin / LENGTH)) * rateHz;
      const turns = offsetHz * delaySeconds + (centreHz + offsetHz) * path.delayNanoseconds * 1e-9;
      response[2 * bin]! += gain * Math.cos(phase - 2 * Math.PI * turns);
      response[2 * bin + 1]! += gain * Math.sin(phase - 2 * Math.PI * turns);
    }
  }
  return response;
}

function addProduct(total: Float32Array, a: Float32Array, b: Float32Array): void {
  for (let at = 0; at < total.length; at += 2) {
    total[at]! += a[at]! * b[at]! - a[at + 1]! * b[at + 1]!;
    total[at + 1]! += a[at]! * b[at + 1]! + a[at + 1]! * b[at]!;
  }
}

function addScaled(total: Float32Array, values: Float32Array, gain: number): void {
  for (let at = 0; at < total.length; at++) total[at]! += gain * values[at]!;
}
