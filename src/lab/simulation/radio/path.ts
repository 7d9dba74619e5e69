// From an emitter's waveform to what reaches the converter: amplifier, multipath, and the receiver's filter.
import { type Band, bandOf, spectrumOf } from '../../../dsp/mixer.js';
import type { Draws } from './draws.js';
import { FARTHEST_HEARD, type Filter, filterGain } from './receiver.js';
import { several, type Waveform } from './transmission.js';

/** Zeros around a waveform, which take its echoes and the filter's ringing. */
const LEAD_SAMPLES = 128;
/** A bare carrier has no width, so its SNR is stated in this one. */
const NARROWEST_HZ = 10e3;
const GAIN_STEPS = 512;

export interface Arrival extends Band {
  readonly leadSeconds: number;
  /** The edges that hold 99% of the power as sent, from the carrier. */
  readonly lowHz: number;
  readonly highHz: number;
}

interface Sent {
  readonly spectrum: Float32Array;
  readonly lowHz: number;
  readonly highHz: number;
  /** By the carrier's distance from the tuning.  */
  readonly arrivals: Map<number, Arrival>;
}

export class Path {
  private readonly echoes: readonly { delaySeconds: number; gain: number; phase: number }[];
  /** The amplifier's ceiling over the mean power. */
  private readonly headroom: number;
  private readonly sent = new Map<Waveform, Sent>();

  constructor(
    draws: Draws,
    private readonly rateHz: number,
    private readonly filter: Filter,
  ) {
    const spreadSeconds = draws.logParameter(15e-9, 400e-9);
    const echoGain = 10 ** (draws.parameter(-24, -2) / 20);
    const echo = (): Path['echoes'][number] => ({
      delaySeconds: Math.min(4 * spreadSeconds, draws.wait(spreadSeconds)),
      gain: echoGain * draws.uniform(0.2, 1),
      phase: draws.uniform(0, 2 * Math.PI),
    });
    this.echoes = [{ delaySeconds: 0, gain: 1, phase: 0 }, ...several(3, echo)];
    this.headroom = 10 ** (draws.parameter(6, 16) / 10);
  }

  /** At unit power before the receiver's filter, or nothing if the filter stops it. */
  arrival(waveform: Waveform, offsetHz: number): Arrival | undefined {
    const reachHz = FARTHEST_HEARD * this.rateHz;
    const halfHz = waveform.rateHz / 2;
    if (Math.abs(offsetHz) - halfHz >= reachHz) return undefined;
    if (!this.sent.has(waveform)) this.sent.set(waveform, this.send(waveform));
    const { spectrum, lowHz, highHz, arrivals } = this.sent.get(waveform)!;
    // Within 1% of the rate, the filter's gain is much the same, so a narrow hopper needs few arrivals.
    const stepHz = this.rateHz / 100;
    const placeHz = stepHz * Math.round(offsetHz / stepHz);
    if (!arrivals.has(placeHz)) {
      const edges = [Math.max(-halfHz, -reachHz - placeHz), Math.min(halfHz, reachHz - placeHz)] as const;
      if (edges[1] <= edges[0]) return undefined;
      const band = bandOf(spectrum, waveform.rateHz, edges, (bins, firstHz, binHz) => {
        inSteps(bins, (bin) => [filterGain(this.filter, (placeHz + firstHz + bin * binHz) / this.rateHz), 0]);
      });
      arrivals.set(placeHz, { ...band, leadSeconds: LEAD_SAMPLES / waveform.rateHz, lowHz, highHz });
    }
    return arrivals.get(placeHz);
  }

  private send(waveform: Waveform): Sent {
    const samples = waveform.make();
    for (let at = 0; at < samples.length; at += 2) {
      const drive = (samples[at]! ** 2 + samples[at + 1]! ** 2) / this.headroom;
      const gain = 1 / Math.sqrt(Math.sqrt(1 + drive * drive));
      samples[at]! *= gain;
      samples[at + 1]! *= gain;
    }
    const spectrum = spectrumOf(samples, LEAD_SAMPLES);
    const length = spectrum.length / 2;
    const binHz = waveform.rateHz / length;
    const sentEnergy = energyOf(spectrum);
    const edgeHz = (direction: number): number => {
      let bin = (-direction * length) / 2;
      for (let passed = 0; passed < 0.005 * sentEnergy; bin += direction) {
        const at = 2 * ((bin + length) % length);
        passed += spectrum[at]! ** 2 + spectrum[at + 1]! ** 2;
      }
      return bin * binHz;
    };
    const [lowHz, highHz] = [Math.min(edgeHz(1), -NARROWEST_HZ / 2), Math.max(edgeHz(-1), NARROWEST_HZ / 2)];
    inSteps(spectrum, (bin) => this.response((bin < length / 2 ? bin : bin - length) * binHz));
    const share = waveform.fullPower ? sentEnergy / length / (samples.length / 2) / waveform.fullPower : 1;
    const scale = Math.sqrt((share * length * (samples.length / 2)) / energyOf(spectrum));
    for (let at = 0; at < spectrum.length; at++) spectrum[at]! *= scale;
    return { spectrum, lowHz, highHz, arrivals: new Map() };
  }

  private response(frequencyHz: number): [number, number] {
    let [real, imaginary] = [0, 0];
    for (const { delaySeconds, gain, phase } of this.echoes) {
      const angle = phase - 2 * Math.PI * frequencyHz * delaySeconds;
      real += gain * Math.cos(angle);
      imaginary += gain * Math.sin(angle);
    }
    return [real, imaginary];
  }
}

function energyOf(values: Float32Array): number {
  let energy = 0;
  for (let at = 0; at < values.length; at++) energy += values[at]! ** 2;
  return energy;
}

/** Multiplies bins by a smooth complex gain, which is worked out only at intervals and joined by straight lines. */
function inSteps(bins: Float32Array, gainAt: (bin: number) => readonly [number, number]): void {
  const count = bins.length / 2;
  const stride = Math.max(8, Math.ceil(count / GAIN_STEPS));
  let next = gainAt(0);
  for (let first = 0; first < count; first += stride) {
    let [real, imaginary] = next;
    next = gainAt(first + stride);
    const [realStep, imaginaryStep] = [(next[0] - real) / stride, (next[1] - imaginary) / stride];
    for (let at = 2 * first; at < 2 * Math.min(count, first + stride); at += 2) {
      const i = bins[at]!;
      bins[at] = i * real - bins[at + 1]! * imaginary;
      bins[at + 1] = i * imaginary + bins[at + 1]! * real;
      real += realStep;
      imaginary += imaginaryStep;
    }
  }
}
