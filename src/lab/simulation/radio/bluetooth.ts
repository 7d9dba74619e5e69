import type { Draws } from './draws.js';
import { fsk, psk } from './modulations.js';
import { several, type Transmission, type Waveform } from './transmission.js';

type Transmissions = Generator<Transmission, never>;

const SLOT_SECONDS = 625e-6;
const TURNAROUND_SECONDS = 150e-6;

function gfsk(draws: Draws, baud: number, index: number, seconds: number): Waveform {
  return fsk(draws, { baud, index, smoothing: 1, preambleSymbols: 8 }, seconds);
}

/** Adaptive hopping may leave out a stretch of the band, where Wi-Fi is. */
function channelsInUse(draws: Draws, count: number, spacingHz: number): number[] {
  const [firstLeftOut, leftOut] = [draws.integer(count), draws.pick([0, 0.28, 0.6]) * count];
  const channels = several(count, (channel) => 2402e6 + channel * spacingHz);
  return channels.filter((_, channel) => (channel - firstLeftOut + count) % count >= leftOut);
}

/** Packets of one, three or five slots, each answered in the next: a call, streamed music or an idle link. */
function* classic(draws: Draws): Transmissions {
  const channels = channelsInUse(draws, 79, 1e6);
  const index = draws.parameter(0.27, 0.36);
  const slots = draws.pick([1, 1, 3, 5, 5]);
  const seconds = draws.parameter(slots === 1 ? 126e-6 : (slots - 1.9) * SLOT_SECONDS, (slots - 0.38) * SLOT_SECONDS);
  const isFast = draws.chance(0.5);
  const packets = several(3, () => (isFast ? psk(draws, 1e6, 8, seconds) : gfsk(draws, 1e6, index, seconds)));
  const isCall = slots === 1 && draws.chance(0.6);
  const answers = isCall ? packets : [gfsk(draws, 1e6, index, 126e-6)];
  const everySlots = isCall ? draws.pick([6, 12]) : slots + 1 + 2 * Math.floor(draws.logUniform(1, 16) - 1);
  const [isSteady, keepsChannel, answerDb] = [isCall || draws.chance(0.4), draws.chance(0.7), draws.uniform(-15, 5)];
  for (let startSeconds = -draws.uniform(0, 0.01); ; ) {
    const frequencyHz = draws.pick(channels);
    yield { startSeconds, frequencyHz, waveform: draws.pick(packets) };
    yield {
      startSeconds: startSeconds + slots * SLOT_SECONDS,
      frequencyHz: keepsChannel ? frequencyHz : draws.pick(channels),
      waveform: draws.pick(answers),
      gainDb: answerDb,
    };
    startSeconds += SLOT_SECONDS * (isSteady ? everySlots : slots + 1 + 2 * draws.integer(everySlots - slots));
  }
}

/** The same packet on three fixed channels, at an interval with up to 10 ms of random delay. */
function* advertising(draws: Draws): Transmissions {
  const waveform = gfsk(draws, 1e6, 0.5, draws.parameter(128e-6, 376e-6));
  const [intervalSeconds, stepSeconds] = [draws.logParameter(0.02, 0.5), draws.uniform(0.2e-3, 1.5e-3)];
  for (let seconds = draws.uniform(0, intervalSeconds / 2); ; seconds += intervalSeconds + draws.uniform(0, 0.01)) {
    for (const [turn, frequencyHz] of [2402e6, 2426e6, 2480e6].entries()) {
      yield { startSeconds: seconds + turn * (waveform.seconds + stepSeconds), frequencyHz, waveform };
    }
  }
}

/** A Low Energy connection or audio stream: exchanges on a new channel at every multiple of 1.25 ms that was agreed. */
function* connection(draws: Draws): Transmissions {
  const channels = channelsInUse(draws, 40, 2e6);
  const baud = draws.pick([1e6, 1e6, 2e6]);
  const seconds = draws.logParameter(80, 2400) / baud;
  const packets = several(3, () => gfsk(draws, baud, 0.5, seconds));
  const answer = gfsk(draws, baud, 0.5, 80 / baud);
  const intervalSeconds = 2 * SLOT_SECONDS * Math.round(draws.logParameter(5, 48));
  const exchangeSeconds = seconds + answer.seconds + 2 * TURNAROUND_SECONDS;
  const exchanges = Math.min(draws.pick([1, 1, 2, 6]), Math.floor(intervalSeconds / exchangeSeconds));
  const answerDb = draws.uniform(-15, 5);
  for (let eventSeconds = -draws.uniform(0, intervalSeconds); ; eventSeconds += intervalSeconds) {
    const frequencyHz = draws.pick(channels);
    for (let exchange = 0; exchange < exchanges; exchange++) {
      const startSeconds = eventSeconds + exchange * exchangeSeconds;
      yield { startSeconds, frequencyHz, waveform: draws.pick(packets) };
      const answerSeconds = startSeconds + seconds + TURNAROUND_SECONDS;
      yield { startSeconds: answerSeconds, frequencyHz, waveform: answer, gainDb: answerDb };
    }
  }
}

export function bluetooth(draws: Draws): Transmissions {
  return draws.pick([classic, classic, advertising, connection, connection])(draws);
}
