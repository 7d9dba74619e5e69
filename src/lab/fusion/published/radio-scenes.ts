// The radio half of a constructed pair: two simulated milliseconds of the whole 2.4 GHz band.
import { Random } from '../../../core/random.js';
import { type HeardBand, PICTURE_SPAN } from '../../../radio/published/chain.js';
import { DRONE_RF_CODES } from '../../datasets/radio.js';
import { hearCode, type Listening, separateChannels, WIFI_CHANNELS_HZ } from '../../radio/published/simulated-links.js';
import type { Split } from '../../simulation/radio/draws.js';
import { several } from '../../simulation/radio/transmission.js';

const TUNING = {
  rateHz: PICTURE_SPAN.highHz - PICTURE_SPAN.lowHz,
  centreHz: (PICTURE_SPAN.lowHz + PICTURE_SPAN.highHz) / 2,
};
const [BACKGROUND_CODE, ...DRONE_CODES] = DRONE_RF_CODES;

/** None of these knows whether there is a drone. */
const CONDITIONS = {
  clean: (): Partial<Listening> => ({ snrRangeDb: [10, 30] }),
  'low SNR': (): Partial<Listening> => ({ snrRangeDb: [-12, 3] }),
  'busy Wi-Fi': (random): Partial<Listening> => ({
    snrRangeDb: [10, 30],
    interference: several(4, (place) => ({
      kind: 'wifi',
      snrDb: random.uniform(15, 35),
      frequencyHz: WIFI_CHANNELS_HZ[place] ?? random.pick(WIFI_CHANNELS_HZ),
      seed: random.integer(2 ** 31),
      longestGapSeconds: random.logUniform(50e-6, 500e-6),
    })),
  }),
} satisfies Record<string, (random: Random) => Partial<Listening>>;
export type RadioCondition = keyof typeof CONDITIONS;
export const RADIO_CONDITIONS = Object.keys(CONDITIONS) as RadioCondition[];

export function hearScene(hasDrone: boolean, condition: RadioCondition, split: Split, seed: number): HeardBand {
  const random = new Random(seed);
  const channelsHz = separateChannels(random);
  const listening = { ...TUNING, seconds: PICTURE_SPAN.seconds, split, channelsHz, ...CONDITIONS[condition](random) };
  return { ...TUNING, runs: [hearCode(hasDrone ? random.pick(DRONE_CODES) : BACKGROUND_CODE, seed, listening)] };
}
