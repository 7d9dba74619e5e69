// What drones and their controllers send. docs/radio.md names the sources of these numbers.
import type { DroneLink } from '../../../core/radio.js';
import type { Draws } from './draws.js';
import { fmVideo, fsk, lora } from './modulations.js';
import { lteLike, qam, zadoffChu } from './ofdm.js';
import {
  continuously,
  isSubGigahertz,
  several,
  type Transmission,
  type Transmitter,
  type Waveform,
} from './transmission.js';

type Transmissions = Generator<Transmission, never>;

/** Nine symbols, or eight from older aircraft, with Zadoff-Chu pilots in the fourth and sixth from the end. */
function* droneId(draws: Draws, frequencyHz: number): Transmissions {
  const count = draws.chance(0.7) ? 9 : 8;
  const roots = draws.chance(0.7) ? [600, 147] : several(2, () => 1 + draws.integer(600));
  const fillings = several(count, () => qam(2));
  [fillings[count - 6], fillings[count - 4]] = [zadoffChu(roots[0]!), zadoffChu(roots[1]!)];
  const bursts = several(3, () => lteLike(draws, 601, fillings, (symbol) => symbol === 0 || symbol === count - 1));
  const periodSeconds = draws.parameter(0.56, 0.7);
  for (let startSeconds = draws.uniform(0, periodSeconds); ; startSeconds += periodSeconds) {
    yield { startSeconds, frequencyHz, waveform: draws.pick(bursts) };
  }
}

/** Frames of a few milliseconds, 9 or 18 MHz wide or seldom 36, with gaps in which the controller answers. */
function* ofdmVideo(draws: Draws, frequencyHz: number): Transmissions {
  const carriers = draws.pick([601, 601, 601, 1201, 1201, 1201, 2401]);
  const longestSeconds = draws.logParameter(0.8e-3, carriers > 601 ? 6e-3 : 12e-3);
  const [data, pilot] = [qam(draws.pick([2, 4, 8])), zadoffChu(1 + draws.integer(carriers - 1))];
  const pilotEvery = draws.pick([7, 14, 15, 1000]);
  const firstPilot = draws.pick([0, 0, 1, 1000]);
  const frames = several(1 + draws.integer(3), (index) => {
    const symbols = Math.max(13, Math.round((14e3 * longestSeconds) / (index + 1)));
    const fillings = several(symbols, (symbol) => (symbol % pilotEvery === firstPilot ? pilot : data));
    return lteLike(draws, carriers, fillings);
  });
  const gapSeconds = draws.logParameter(0.4e-3, 8e-3);
  const pattern = several(1 + draws.integer(5), () => ({
    waveform: draws.pick(frames),
    gap: gapSeconds * draws.pick([1, 1, 2]),
  }));
  for (let startSeconds = -draws.uniform(0, 0.01); ; ) {
    for (const { waveform, gap } of pattern) {
      yield { startSeconds, frequencyHz, waveform };
      startSeconds += waveform.seconds + gap;
    }
  }
}

interface Hopping {
  readonly packets: readonly Waveform[];
  readonly periodSeconds: number;
  readonly packetsPerHop: number;
  readonly channels: number;
}

function controlBand(frequencyHz: number): readonly [number, number] {
  if (isSubGigahertz(frequencyHz)) return frequencyHz < 890e6 ? [863.3e6, 869.6e6] : [903.5e6, 926.9e6];
  return frequencyHz < 3e9 ? [2402e6, 2479e6] : [5730e6, 5845e6];
}

/** One packet every period on a shuffled list of channels. Now and then the aircraft takes a turn, for telemetry. */
function* hop(draws: Draws, frequencyHz: number, hopping: Hopping): Transmissions {
  const { packets, periodSeconds, packetsPerHop } = hopping;
  const [lowHz, highHz] = controlBand(frequencyHz);
  const count = highHz - lowHz < 10e6 ? 13 : hopping.channels;
  const channels = draws.shuffled(several(count, (channel) => lowHz + ((highHz - lowHz) * channel) / (count - 1)));
  const [answerEvery, answerDb] = [draws.pick([8, 32, 128]), draws.uniform(-20, 5)];
  const firstSeconds = -draws.uniform(0, periodSeconds);
  for (let packet = 0; ; packet++) {
    yield {
      startSeconds: firstSeconds + packet * periodSeconds + draws.uniform(-10e-6, 10e-6),
      frequencyHz: channels[Math.floor(packet / packetsPerHop) % count]!,
      waveform: draws.pick(packets),
      gainDb: packet % answerEvery === answerEvery - 1 ? answerDb : 0,
    };
  }
}

/** Seven symbols with a Zadoff-Chu pilot at each end, 1.1 or 2.2 MHz wide. */
function ofdmControl(draws: Draws, frequencyHz: number): Transmissions {
  const carriers = draws.pick([73, 145]);
  const pilot = zadoffChu(1 + draws.integer(28));
  const fillings = several(7, (symbol) => (symbol % 6 === 0 ? pilot : qam(2)));
  const packets = several(4, () => lteLike(draws, carriers, fillings, (symbol) => symbol % 6 === 0));
  const periodSeconds = draws.logParameter(2e-3, 14e-3);
  return hop(draws, frequencyHz, { packets, periodSeconds, packetsPerHop: 1, channels: 30 + draws.integer(10) });
}

function fskControl(draws: Draws, frequencyHz: number): Transmissions {
  const baud = draws.logParameter(45e3, isSubGigahertz(frequencyHz) ? 320e3 : 640e3);
  const index = draws.parameter(0.5, baud < 150e3 ? 2 : 1);
  const keying = { baud, index, smoothing: draws.uniform(0.3, 1), preambleSymbols: 32 };
  const seconds = Math.max(0.6e-3, draws.logParameter(170, 450) / baud);
  const periodSeconds = Math.min(23e-3, seconds * draws.logParameter(1.3, 8));
  const packets = several(4, () => fsk(draws, keying, seconds));
  const channels = Math.round(draws.parameter(20, 60));
  return hop(draws, frequencyHz, { packets, periodSeconds, packetsPerHop: draws.pick([1, 1, 2]), channels });
}

function loraControl(draws: Draws, frequencyHz: number): Transmissions {
  const isLow = isSubGigahertz(frequencyHz);
  const [bandwidthHz, spreading] = isLow ? [500e3, 6 + draws.integer(3)] : [812.5e3, 5 + draws.integer(4)];
  const seconds = (draws.parameter(28, 46) * 2 ** spreading) / bandwidthHz;
  const preamble = isLow ? draws.pick([8, 10]) : draws.pick([12, 14]);
  const packets = several(4, () => lora(draws, bandwidthHz, spreading, preamble, seconds));
  const periodSeconds = seconds + Math.max(0.4e-3, seconds * draws.parameter(0.06, 0.5));
  const packetsPerHop = draws.pick([2, 4, 4]);
  return hop(draws, frequencyHz, { packets, periodSeconds, packetsPerHop, channels: isLow ? 40 : 80 });
}

function fpvVideo(draws: Draws, frequencyHz: number): Transmissions {
  const isPal = draws.chance(0.5);
  const format = {
    lineSeconds: isPal ? 64e-6 : 63.5556e-6,
    colourHz: isPal ? 4.433619e6 : 3.579545e6,
    swingHz: draws.parameter(2.5e6, 10e6),
    soundHz: draws.pick([6e6, 6.5e6]),
    soundDeviationHz: draws.uniform(0, 0.8e6),
  };
  const blank = fmVideo(draws, format, 24, true);
  const strips = several(2, () => fmVideo(draws, format, 48, false));
  const perField = isPal ? 7 : 6;
  return continuously(draws, frequencyHz, (index) =>
    index % perField === 3 ? blank : strips[index % perField < 3 ? 0 : 1]!,
  );
}

export const DRONE_TRANSMITTERS: Readonly<Record<DroneLink, Transmitter>> = {
  droneid: droneId,
  'ofdm-video': ofdmVideo,
  'ofdm-control': ofdmControl,
  'fsk-control': fskControl,
  'lora-control': loraControl,
  'fpv-video': fpvVideo,
};
