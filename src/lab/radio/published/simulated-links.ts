// Invented stand-ins for DroneRF's ten codes. Its drones all use Wi-Fi, so the types differ in packet format and the
// modes in traffic. Packets come far more often than a real drone's, so that two milliseconds show the mode.
import type { Random } from '../../../core/random.js';
import { Mixer } from '../../../dsp/mixer.js';
import { Draws, type Split } from '../../simulation/radio/draws.js';
import { fsk, wifiSpread } from '../../simulation/radio/modulations.js';
import { wifiPacket } from '../../simulation/radio/ofdm.js';
import { Path } from '../../simulation/radio/path.js';
import { drawReceiver } from '../../simulation/radio/receiver.js';
import { type SimulatedEmitter, simulateRadio } from '../../simulation/radio/simulate.js';
import type { Transmission, Waveform } from '../../simulation/radio/transmission.js';

export interface Listening {
  readonly rateHz: number;
  readonly centreHz: number;
  readonly seconds: number;
  /** Which settings the receiver, the paths and the bystanders get. The drones' formats are the same in both. */
  readonly split?: Split;
  /** The range for drones and bystanders alike, so that loudness tells nothing. */
  readonly snrRangeDb?: readonly [number, number];
  /** Of the drone, or the access point in its place, and of the other bystanders. Unless given, they may share one. */
  readonly channelsHz?: readonly [own: number, others: number];
  /** Heard on top of the rest. */
  readonly interference?: readonly SimulatedEmitter[];
}

export const WIFI_CHANNELS_HZ = [2412e6, 2437e6, 2462e6];
const GUARD_SECONDS = 0.8e-6;
let mixer: Mixer | undefined;

/** By type: OFDM at half clock (10 MHz), spread spectrum, and ordinary OFDM. */
const FORMATS: readonly ((draws: Draws, seconds: number) => Waveform)[] = [
  (draws, seconds): Waveform => {
    const packet = wifiPacket(draws, { standard: 'g', width: 1, guardSeconds: GUARD_SECONDS }, seconds / 2);
    return { ...packet, rateHz: packet.rateHz / 2, seconds: 2 * packet.seconds };
  },
  (draws, seconds): Waveform => wifiSpread(draws, true, seconds),
  (draws, seconds): Waveform => wifiPacket(draws, { standard: 'n', width: 1, guardSeconds: GUARD_SECONDS }, seconds),
];

const STATUS = { seconds: 50e-6, gainDb: 0 };
const COMMAND = { seconds: 90e-6, gainDb: -7 };
const VIDEO = { seconds: 330e-6, gainDb: 0 };
/** By mode: the packets of one round, and the silence after each. */
const ROUNDS = [
  { packets: [STATUS], gapSeconds: 600e-6 },
  { packets: [STATUS], gapSeconds: 200e-6 },
  { packets: [STATUS, COMMAND], gapSeconds: 100e-6 },
  { packets: [STATUS, COMMAND, VIDEO], gapSeconds: 100e-6 },
];

function linkOf(code: string, draws: Draws, seconds: number, channelsHz: readonly number[]): Transmission[] {
  const [type, mode] = [Number.parseInt(code.slice(1, 3), 2), Number.parseInt(code.slice(3), 2)];
  const { packets, gapSeconds } = ROUNDS[mode]!;
  const [frequencyHz, pace] = [draws.pick(channelsHz), draws.uniform(0.8, 1.25)];
  const round = packets.map(({ gainDb, ...packet }) => ({
    waveform: FORMATS[type]!(draws, packet.seconds * draws.uniform(0.85, 1.15)),
    gainDb,
  }));
  const sent: Transmission[] = [];
  for (let startSeconds = -draws.uniform(0, 1e-3); startSeconds < seconds; ) {
    const packet = round[sent.length % round.length]!;
    sent.push({ ...packet, startSeconds, frequencyHz });
    startSeconds += packet.waveform.seconds + gapSeconds * pace * draws.uniform(0.8, 1.2);
  }
  if (type < 2) return sent;
  // The third type has a hopping control link as well.
  const waveform = fsk(draws, { baud: 1.5e6, index: 0.8, smoothing: 0.5, preambleSymbols: 16 }, 300e-6);
  for (let startSeconds = -draws.uniform(0, 500e-6); startSeconds < seconds; startSeconds += 500e-6 * pace) {
    sent.push({ waveform, startSeconds, frequencyHz: draws.uniform(2404e6, 2476e6) });
  }
  return sent;
}

/** The method assumes a link with a channel to itself. Under a louder access point, its label would say nothing of the picture. */
export function separateChannels(random: Random): [own: number, others: number] {
  const [own, others] = random.shuffled(WIFI_CHANNELS_HZ);
  return [own!, others!];
}

/** What one receiver hears. Receivers that share a code and seed hear the same scene, each with its own gain and faults. */
export function hearCode(code: string, seed: number, listening: Listening): Float32Array {
  const { rateHz, centreHz, seconds, split = 'training', snrRangeDb = [5, 30], interference = [] } = listening;
  const draws = new Draws(split, seed, Number.parseInt(code, 2));
  const [own = WIFI_CHANNELS_HZ, others = WIFI_CHANNELS_HZ] = listening.channelsHz?.map((only) => [only]) ?? [];
  const bystander = (kind: 'wifi' | 'bluetooth', channelsHz = others): SimulatedEmitter => ({
    kind,
    snrDb: draws.uniform(...snrRangeDb),
    frequencyHz: draws.pick(channelsHz),
    seed: draws.integer(2 ** 31),
  });
  // Background has an access point in the drone's place.
  const emitters = [bystander('wifi'), ...(code === '00000' ? [bystander('wifi', own)] : []), bystander('bluetooth')];
  const [snrDb, ownSeed] = [draws.uniform(...snrRangeDb), draws.integer(2 ** 30) + Math.round(centreHz / 1e6)];
  const link = code === '00000' ? [] : linkOf(code, draws.fork(), seconds, own);
  const faults = new Draws(split, ownSeed);
  const receiver = { ...drawReceiver(faults), bits: 16, noiseDbfs: faults.uniform(-70, -48), gainSteps: undefined };
  const path = new Path(draws, rateHz, receiver.filter);
  const phases = link.map(() => draws.uniform(0, 2 * Math.PI));
  const heard = new Float32Array(2 * Math.round(seconds * rateHz));
  mixer ??= new Mixer();
  for (const chunk of simulateRadio({
    split,
    seed: ownSeed,
    rateHz,
    centreHz,
    seconds,
    receiver,
    emitters: [...emitters, ...interference],
  })) {
    mixer.clear(chunk.samples.length / 2);
    for (const [place, { waveform, startSeconds, frequencyHz, gainDb = 0 }] of link.entries()) {
      const arrival = path.arrival(waveform, frequencyHz - centreHz);
      if (!arrival) continue;
      const intoSeconds = chunk.timeSeconds - startSeconds + arrival.leadSeconds;
      const radiansPerSecond = 2 * Math.PI * (frequencyHz - centreHz + arrival.centreHz);
      mixer.add(arrival.samples, {
        position: intoSeconds * arrival.rateHz,
        step: arrival.rateHz / rateHz,
        gain: Math.sqrt(
          (10 ** ((receiver.noiseDbfs + snrDb + gainDb) / 10) * (arrival.highHz - arrival.lowHz)) / rateHz,
        ),
        phase: (phases[place]! + radiansPerSecond * intoSeconds) % (2 * Math.PI),
        turn: radiansPerSecond / rateHz,
      });
    }
    const [added, start] = [mixer.samples, 2 * chunk.firstSample];
    for (let at = 0; at < added.length; at++) heard[start + at] = chunk.samples[at]! + added[at]!;
  }
  return heard;
}
