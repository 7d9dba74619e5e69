import type { Draws } from './draws.js';
import { wifiSpread } from './modulations.js';
import { type WifiFormat, wifiPacket } from './ofdm.js';
import { several, type Transmission } from './transmission.js';

const BEACON_SECONDS = 0.1024;

/** An access point and a station: beacons, and spells of data in which each packet is acknowledged. */
export function* wifi(draws: Draws, frequencyHz: number): Generator<Transmission, never> {
  const isHighBand = frequencyHz > 3e9;
  const standard = draws.pick(isHighBand ? (['g', 'n', 'ax'] as const) : (['b', 'g', 'g', 'n', 'n', 'ax'] as const));
  const width = standard === 'n' || standard === 'ax' ? draws.pick(isHighBand ? [1, 2, 4] : [1, 1, 1, 2]) : 1;
  const guardSeconds = 1e-6 * draws.pick({ b: [0], g: [0.8], n: [0.4, 0.8], ax: [0.8, 1.6, 3.2] }[standard]);
  const legacy: WifiFormat = { standard: 'g', width, guardSeconds: 0.8e-6 };
  const longestSeconds = draws.logParameter(0.1e-3, 6e-3 / width);
  const data = several(5, (index) => {
    const seconds = index === 0 ? longestSeconds : draws.logUniform(50e-6, longestSeconds);
    if (standard === 'b') return wifiSpread(draws, draws.chance(0.6), 200e-6 + seconds / 2);
    return wifiPacket(draws, { standard, width, guardSeconds }, seconds);
  });
  const answer =
    standard === 'b' ? wifiSpread(draws, false, 304e-6) : wifiPacket(draws, legacy, draws.pick([28e-6, 32e-6, 44e-6]));
  const beacon =
    !isHighBand && draws.chance(0.6)
      ? wifiSpread(draws, false, draws.parameter(0.5e-3, 3.2e-3))
      : wifiPacket(draws, { ...legacy, width: 1 }, draws.parameter(0.15e-3, 0.7e-3));
  // A wide channel's beacons keep to its lowest 20 MHz.
  const beaconHz = frequencyHz - 10e6 * (width - 1);
  const [stationDb, busyShare] = [draws.uniform(-18, 6), draws.logParameter(0.01, 1)];
  const shortGapSeconds = isHighBand || standard !== 'b' ? 16e-6 : 10e-6;
  const spellPackets = draws.logUniform(1, 30);
  // Streamed video is sent on a clock.
  const clockSeconds = draws.chance(0.2) ? draws.logUniform(2e-3, 40e-3) : undefined;

  let nextBeaconSeconds = draws.uniform(0, BEACON_SECONDS);
  for (let seconds = -draws.uniform(0, longestSeconds); ; ) {
    const spellStart = seconds;
    const [senderDb, answerDb] = draws.chance(0.7) ? [0, stationDb] : [stationDb, 0];
    do {
      const waveform = draws.pick(data);
      yield { startSeconds: seconds, frequencyHz, waveform, gainDb: senderDb };
      seconds += waveform.seconds + shortGapSeconds;
      yield { startSeconds: seconds, frequencyHz, waveform: answer, gainDb: answerDb };
      seconds += answer.seconds + 34e-6 + 9e-6 * draws.integer(16);
    } while (!draws.chance(1 / spellPackets));
    const idleSeconds = draws.wait((seconds - spellStart) * (1 / busyShare - 1));
    const resumeSeconds = clockSeconds
      ? Math.ceil((seconds + idleSeconds) / clockSeconds) * clockSeconds
      : seconds + idleSeconds;
    for (; nextBeaconSeconds < resumeSeconds; nextBeaconSeconds += BEACON_SECONDS) {
      const startSeconds = Math.max(seconds, nextBeaconSeconds);
      yield { startSeconds, frequencyHz: beaconHz, waveform: beacon };
      seconds = startSeconds + beacon.seconds + 50e-6;
    }
    seconds = Math.max(seconds, resumeSeconds);
  }
}
