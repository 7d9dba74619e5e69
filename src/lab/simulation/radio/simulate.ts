// r = (s * h) + noise + interference, through a faulty receiver. For speed, an emitter reuses a few waveforms and the
// noise comes from a bank, each time with a fresh gain, phase and shift.
import type { IqChunk } from '../../../core/iq.js';
import { MIXER_CAPACITY, Mixer } from '../../../dsp/mixer.js';
import { OTHER_TRANSMITTERS } from './bystanders.js';
import { Draws, type Split } from './draws.js';
import { DRONE_TRANSMITTERS } from './drone-links.js';
import { type Arrival, Path } from './path.js';
import { noiseBank, type Receiver } from './receiver.js';
import type { SimulatedKind, Transmission } from './transmission.js';

export interface SimulatedEmitter {
  readonly kind: SimulatedKind;
  /** Its power while it sends, over the noise in the band that holds 99% of that power. */
  readonly snrDb: number;
  /** A hopper covers the whole band that holds this frequency. */
  readonly frequencyHz: number;
  /** Fixes its format, timing and path. */
  readonly seed: number;
  /** Cuts every silence to this length, as in a recording that was spliced together from bursts. */
  readonly longestGapSeconds?: number | undefined;
}

export interface RadioScene {
  readonly split: Split;
  readonly seed: number;
  readonly rateHz: number;
  readonly centreHz: number;
  readonly seconds: number;
  readonly receiver: Receiver;
  readonly emitters: readonly SimulatedEmitter[];
}

/** A transmission that lies at least partly in the recording. Its times and edges are not cut to fit. */
export interface TrueBurst {
  /** The emitter's place in the scene's list. */
  readonly emitter: number;
  readonly kind: SimulatedKind;
  readonly startSeconds: number;
  readonly endSeconds: number;
  /** From the tuning. */
  readonly lowOffsetHz: number;
  readonly highOffsetHz: number;
  readonly snrDb: number;
}

export interface SimulatedChunk extends IqChunk {
  /** The bursts that begin in this chunk. A receiver's spurs come as carriers, numbered after the emitters. */
  readonly truth: readonly TrueBurst[];
}

interface Sounding {
  readonly arrival: Arrival;
  /** Of the arrival's first sample. */
  readonly firstSeconds: number;
  readonly offsetHz: number;
  readonly gain: number;
  readonly phase: number;
}

const TRANSMITTERS = { ...DRONE_TRANSMITTERS, ...OTHER_TRANSMITTERS };
const TURN = 2 * Math.PI;
const FADING_DB = 0.7;
/** An arrival starts a little before its transmission, so transmissions are taken up this early. */
const LONGEST_LEAD_SECONDS = 0.02;
let mixer: Mixer | undefined;

/** The same scene always gives the same samples. Each chunk reuses the memory of the last. */
export function* simulateRadio(scene: RadioScene): Generator<SimulatedChunk> {
  const { rateHz, centreHz, receiver } = scene;
  const draws = new Draws(scene.split, scene.seed);
  const spurs = receiver.spurs.map(({ place, snrDb }, seed) => {
    return { kind: 'carrier', snrDb, frequencyHz: centreHz + place * rateHz, seed } as const;
  });
  const voices = [...scene.emitters, ...spurs].map((emitter, index) => new Voice(scene, emitter, index));
  const bank = noiseBank(receiver.filter);
  const total = Math.round(scene.seconds * rateHz);
  const memory = new Float32Array(2 * Math.min(total, MIXER_CAPACITY));
  const amplitude = 10 ** (receiver.noiseDbfs / 20);
  let isStepped = false;
  mixer ??= new Mixer();
  for (let firstSample = 0; firstSample < total; firstSample += MIXER_CAPACITY) {
    const count = Math.min(MIXER_CAPACITY, total - firstSample);
    const [timeSeconds, endSeconds] = [firstSample / rateHz, (firstSample + count) / rateHz];
    mixer.clear(count);
    for (const half of [0, bank.length / 2]) {
      const from = half + 2 * draws.integer(bank.length / 4 - count);
      mixer.addAligned(bank.subarray(from, from + 2 * count), Math.SQRT1_2, draws.uniform(0, TURN));
    }
    const truth = voices.flatMap((voice) => voice.addTo(mixer!, timeSeconds, endSeconds));
    const { gainSteps } = receiver;
    if (gainSteps && draws.chance(count / rateHz / gainSteps.meanSeconds)) isStepped = !isStepped;
    mixer.digitise({
      gain: amplitude * (isStepped ? 10 ** (gainSteps!.sizeDb / 20) : 1),
      imbalance: 10 ** (receiver.imbalanceDb / 20),
      skewRadians: (receiver.skewDegrees * Math.PI) / 180,
      offset: [receiver.offset[0] * amplitude, receiver.offset[1] * amplitude],
      bits: receiver.bits,
    });
    memory.set(mixer.samples);
    const samples = memory.subarray(0, 2 * count);
    yield { timeSeconds, rateHz, centreHz, channel: 0, firstSample, continues: firstSample > 0, samples, truth };
  }
}

/** One emitter as the receiver hears it. */
class Voice {
  private readonly draws: Draws;
  private readonly path: Path;
  private readonly transmissions: Iterator<Transmission, never>;
  private next: Transmission;
  private sounding: Sounding[] = [];
  private untold: TrueBurst[] = [];
  private fading = { db: 0, phase: 0 };
  private cutSeconds = 0;
  private quietFromSeconds = 0;

  constructor(
    private readonly scene: RadioScene,
    private readonly emitter: SimulatedEmitter,
    private readonly index: number,
  ) {
    this.draws = new Draws(scene.split, emitter.seed, index);
    this.path = new Path(this.draws, scene.rateHz, scene.receiver.filter);
    this.transmissions = TRANSMITTERS[emitter.kind](this.draws.fork(), emitter.frequencyHz);
    this.next = this.following();
  }

  addTo(sum: Mixer, startSeconds: number, endSeconds: number): TrueBurst[] {
    const { rateHz, seconds } = this.scene;
    const horizonSeconds = Math.min(seconds, endSeconds + LONGEST_LEAD_SECONDS);
    for (; this.next.startSeconds < horizonSeconds; this.next = this.following()) this.begin(this.next);
    for (const { arrival, firstSeconds, offsetHz, gain, phase } of this.sounding) {
      const intoSeconds = startSeconds - firstSeconds;
      sum.add(arrival.samples, {
        position: intoSeconds * arrival.rateHz,
        step: arrival.rateHz / rateHz,
        gain,
        phase: phase + TURN * ((offsetHz * startSeconds + arrival.centreHz * intoSeconds) % 1),
        turn: (TURN * (offsetHz + arrival.centreHz)) / rateHz,
      });
    }
    this.sounding = this.sounding.filter(
      ({ arrival, firstSeconds }) => firstSeconds + arrival.samples.length / 2 / arrival.rateHz > endSeconds,
    );
    const begun = this.untold.filter((burst) => burst.startSeconds < endSeconds);
    this.untold = this.untold.slice(begun.length);
    return begun;
  }

  private following(): Transmission {
    const sent = this.transmissions.next().value;
    const gapSeconds = sent.startSeconds - this.cutSeconds - this.quietFromSeconds;
    this.cutSeconds += Math.max(0, gapSeconds - (this.emitter.longestGapSeconds ?? Infinity));
    const startSeconds = sent.startSeconds - this.cutSeconds;
    this.quietFromSeconds = startSeconds + sent.waveform.seconds;
    return { ...sent, startSeconds };
  }

  private begin({ startSeconds, frequencyHz, waveform, gainDb = 0, continues }: Transmission): void {
    const { rateHz, centreHz, receiver } = this.scene;
    if (!continues) this.fading = { db: this.draws.normal(0, FADING_DB), phase: this.draws.uniform(0, TURN) };
    const endSeconds = startSeconds + waveform.seconds;
    const offsetHz = frequencyHz - centreHz * (1 + receiver.tuningErrorPpm / 1e6);
    const arrival = endSeconds > 0 && this.path.arrival(waveform, offsetHz);
    if (!arrival) return;
    const snrDb = this.emitter.snrDb + gainDb + this.fading.db;
    const gain = Math.sqrt((10 ** (snrDb / 10) * (arrival.highHz - arrival.lowHz)) / rateHz);
    const firstSeconds = startSeconds - arrival.leadSeconds;
    this.sounding.push({ arrival, firstSeconds, offsetHz, gain, phase: this.fading.phase });
    const [lowOffsetHz, highOffsetHz] = [offsetHz + arrival.lowHz, offsetHz + arrival.highHz];
    if (lowOffsetHz > rateHz / 2 || highOffsetHz < -rateHz / 2) return;
    const { kind } = this.emitter;
    this.untold.push({ emitter: this.index, kind, startSeconds, endSeconds, lowOffsetHz, highOffsetHz, snrDb });
  }
}
