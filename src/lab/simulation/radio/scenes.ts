// Random scenes: a band, a receiver tuned somewhere in it, the band's usual traffic, and perhaps a drone.
import type { DroneLink } from '../../../core/radio.js';
import { Draws, type Split } from './draws.js';
import { drawReceiver } from './receiver.js';
import type { RadioScene, SimulatedEmitter } from './simulate.js';
import { type SimulatedKind, several } from './transmission.js';

interface RadioBand {
  readonly edgesHz: readonly [number, number];
  /** Each entry is one emitter and the chance that it is there. */
  readonly traffic: readonly (readonly [SimulatedKind, number])[];
}

const SUB_GIGAHERTZ_TRAFFIC = [
  ['lorawan', 0.6],
  ['telemetry', 0.8],
  ['telemetry', 0.4],
  ['lte', 0.15],
  ['carrier', 0.3],
] as const;

const BANDS = {
  '868 MHz': { edgesHz: [863e6, 870e6], traffic: SUB_GIGAHERTZ_TRAFFIC },
  '915 MHz': { edgesHz: [902e6, 928e6], traffic: SUB_GIGAHERTZ_TRAFFIC },
  '2.4 GHz': {
    edgesHz: [2400e6, 2483e6],
    traffic: [
      ['wifi', 1],
      ['wifi', 0.4],
      ['bluetooth', 1],
      ['bluetooth', 0.4],
      ['zigbee', 0.25],
      ['microwave', 0.12],
      ['telemetry', 0.2],
      ['unknown', 0.12],
      ['carrier', 0.15],
    ],
  },
  '5.8 GHz': {
    edgesHz: [5725e6, 5850e6],
    traffic: [
      ['wifi', 1],
      ['wifi', 0.4],
      ['unknown', 0.2],
      ['carrier', 0.15],
    ],
  },
  cellular: {
    edgesHz: [791e6, 862e6],
    traffic: [
      ['lte', 1],
      ['lte', 0.3],
    ],
  },
} as const satisfies Record<string, RadioBand>;
export type BandName = keyof typeof BANDS;

const RATES_HZ: Readonly<Record<Split, readonly number[]>> = {
  training: [2, 2.4, 3.2, 5, 8, 10, 12.5, 15.36, 20, 20, 20, 25, 40, 50, 61.44, 100].map((rate) => rate * 1e6),
  'held-out': [2.048, 2.56, 4, 6, 12, 16, 19.2, 21, 30.72, 56, 80].map((rate) => rate * 1e6),
};

/** Where each link is used, and the lowest rate that takes in enough of it. */
const LINKS: Readonly<Record<DroneLink, readonly (readonly [BandName, number])[]>> = {
  droneid: [
    ['2.4 GHz', 10e6],
    ['2.4 GHz', 10e6],
    ['5.8 GHz', 10e6],
  ],
  'ofdm-video': [
    ['2.4 GHz', 10e6],
    ['2.4 GHz', 10e6],
    ['5.8 GHz', 10e6],
  ],
  'ofdm-control': [['2.4 GHz', 15e6]],
  'fsk-control': [
    ['2.4 GHz', 15e6],
    ['2.4 GHz', 15e6],
    ['915 MHz', 4e6],
    ['868 MHz', 2e6],
  ],
  'lora-control': [
    ['2.4 GHz', 10e6],
    ['2.4 GHz', 10e6],
    ['915 MHz', 2e6],
    ['868 MHz', 2e6],
  ],
  'fpv-video': [
    ['5.8 GHz', 8e6],
    ['5.8 GHz', 8e6],
    ['2.4 GHz', 8e6],
  ],
};

export interface SceneWishes {
  readonly seconds: number;
  readonly drone?: { readonly kind: DroneLink; readonly snrDb: number } | undefined;
  /** These are drawn if they are left out. */
  readonly rateHz?: number | undefined;
  readonly band?: BandName | undefined;
}

/** The drone is the first emitter. Wi-Fi is always present at 2.4 and 5.8 GHz, and Bluetooth at 2.4 GHz. */
export function drawScene(split: Split, seed: number, { seconds, drone, ...wishes }: SceneWishes): RadioScene {
  const draws = new Draws(split, seed, 1);
  const everyBand = [...(Object.keys(BANDS) as BandName[]), ...several(4, () => '2.4 GHz' as const)];
  const [usualBand, lowestRateHz] = drone ? draws.pick(LINKS[drone.kind]) : [draws.pick(everyBand), 0];
  const { edgesHz, traffic } = BANDS[wishes.band ?? usualBand];
  const [lowHz, highHz] = edgesHz;
  // No one samples a band at many times its width.
  const rates = RATES_HZ[split].filter((rate) => rate >= lowestRateHz && rate <= 1.5 * (highHz - lowHz));
  const rateHz = wishes.rateHz ?? draws.pick(rates);
  const centreHz = (lowHz + highHz) / 2 + draws.uniform(-0.5, 0.5) * Math.max(0.2 * rateHz, highHz - lowHz - rateHz);
  const within = (reachHz: number): number =>
    draws.uniform(Math.max(lowHz + 1e6, centreHz - reachHz), Math.min(highHz - 1e6, centreHz + reachHz));
  const emitters: SimulatedEmitter[] = traffic
    .filter(([, chance]) => draws.chance(chance))
    .map(([kind]) => ({
      kind,
      snrDb: draws.parameter(-5, kind === 'lte' ? 25 : 35),
      frequencyHz: within(rateHz / 2 + (kind === 'wifi' || kind === 'lte' ? 6e6 : 0)),
      seed: draws.integer(2 ** 31),
    }));
  if (drone) {
    const frequencyHz = within(Math.max(0.1 * rateHz, 0.45 * rateHz - 4e6));
    emitters.unshift({ ...drone, frequencyHz, seed: draws.integer(2 ** 31) });
  }
  return { split, seed, rateHz, centreHz, seconds, receiver: drawReceiver(draws), emitters };
}
