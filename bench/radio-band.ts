// One second of simulated 8-bit I/Q at 2440 MHz.
import { CLEAN_RECEIVER, type SimulatedKind, simulateRadio } from '../src/lab/simulation/radio/index.js';

/** Kind, SNR in dB, MHz and seed. */
export type Sender = readonly [SimulatedKind, number, number, number];

export const RATE_HZ = 20e6;
/** Two Wi-Fi networks, Bluetooth and a drone. */
export const BUSY: Sender[] = [
  ['wifi', 20, 2437, 1],
  ['wifi', 10, 2447, 2],
  ['bluetooth', 20, 2440, 4],
  ['droneid', 10, 2444.5, 1],
];

export function simulateSecond(senders: readonly Sender[]): Buffer {
  const emitters = senders.map(([kind, snrDb, megahertz, seed]) => ({
    kind,
    snrDb,
    frequencyHz: megahertz * 1e6,
    seed,
  }));
  const receiver = { ...CLEAN_RECEIVER, bits: 8, noiseDbfs: -35 };
  const scene = {
    split: 'held-out',
    seed: 1,
    rateHz: RATE_HZ,
    centreHz: 2440e6,
    seconds: 1,
    receiver,
    emitters,
  } as const;
  const second = Buffer.alloc(2 * RATE_HZ);
  let at = 0;
  for (const { samples } of simulateRadio(scene))
    for (let i = 0; i < samples.length; i++) second[at++] = 128 * samples[i]!;
  return second;
}
