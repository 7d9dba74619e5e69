// Everything on the air that is no drone.
import type { OtherSignal } from '../../../core/radio.js';
import { bluetooth } from './bluetooth.js';
import type { Draws } from './draws.js';
import { fsk, lora, magnetron, onOffKeying, psk, sweep, tone } from './modulations.js';
import { type Filling, lteLike, otherOfdm, qam, zadoffChu } from './ofdm.js';
import {
  continuously,
  isSubGigahertz,
  several,
  type Transmission,
  type Transmitter,
  type Waveform,
} from './transmission.js';
import { wifi } from './wifi.js';

type Transmissions = Generator<Transmission, never>;

function* packets(
  draws: Draws,
  channels: readonly number[],
  waveforms: readonly Waveform[],
  gapSeconds: () => number,
): Transmissions {
  for (let startSeconds = draws.uniform(-0.5, 0.5) * gapSeconds(); ; ) {
    const waveform = draws.pick(waveforms);
    yield { startSeconds, frequencyHz: draws.pick(channels), waveform };
    startSeconds += waveform.seconds + gapSeconds();
  }
}

/** Offset QPSK with half-sine pulses is minimum-shift keying at the chip rate. */
function zigbee(draws: Draws, frequencyHz: number): Transmissions {
  const keying = { baud: 2e6, index: 0.5, smoothing: 0.1, preambleSymbols: 0 };
  const frames = several(4, (index) => fsk(draws, keying, index === 0 ? 352e-6 : draws.parameter(0.5e-3, 4.3e-3)));
  const meanSeconds = draws.logParameter(3e-3, 0.2);
  return packets(draws, [frequencyHz], frames, () => 192e-6 + draws.wait(meanSeconds));
}

function* microwave(draws: Draws, frequencyHz: number): Transmissions {
  const periodSeconds = 1 / draws.pick([50, 60, 100, 120]);
  const [seconds, pullHz] = [periodSeconds * draws.parameter(0.25, 0.55), draws.logParameter(0.5e6, 8e6)];
  const pulses = several(2, () => magnetron(draws, seconds, pullHz));
  const wanderHz = draws.logUniform(0.1e6, 4e6);
  // The turntable pulls the frequency to and fro.
  const channels = several(8, (step) => frequencyHz + wanderHz * Math.sin((step * Math.PI) / 4));
  const cyclesPerStep = draws.pick([1, 5, 40]);
  for (let cycle = 0, first = -draws.uniform(0, periodSeconds); ; cycle++) {
    const channel = channels[Math.floor(cycle / cyclesPerStep) % channels.length]!;
    yield { startSeconds: first + cycle * periodSeconds, frequencyHz: channel, waveform: draws.pick(pulses) };
  }
}

/** A gateway's share of many sensors: long chirped packets at random times on eight channels. */
function loraWan(draws: Draws, frequencyHz: number): Transmissions {
  const bandwidthHz = draws.pick([125e3, 125e3, 250e3, 500e3]);
  const frames = several(3, () => {
    const spreading = 7 + draws.integer(bandwidthHz < 500e3 ? 4 : 5);
    return lora(draws, bandwidthHz, spreading, 8, (draws.parameter(35, 80) * 2 ** spreading) / bandwidthHz);
  });
  const channels = several(8, (channel) => frequencyHz + (channel - 4) * Math.max(200e3, 1.2 * bandwidthHz));
  const meanSeconds = draws.logParameter(0.02, 1);
  return packets(draws, channels, frames, () => draws.wait(meanSeconds));
}

/** Sensors and remote switches on one channel, meters that hop at random times, and at 2.4 GHz a mouse. */
function telemetry(draws: Draws, frequencyHz: number): Transmissions {
  if (!isSubGigahertz(frequencyHz) && draws.chance(0.6)) {
    const keying = { baud: draws.pick([1e6, 2e6]), index: 0.32, smoothing: 1, preambleSymbols: 8 };
    const report = fsk(draws, keying, draws.parameter(80, 330) / keying.baud);
    const channels = several(draws.pick([1, 1, 3, 12]), () => frequencyHz + 1e6 * (draws.integer(30) - 15));
    const periodSeconds = draws.pick([1e-3, 2e-3, 4e-3, 8e-3]);
    return packets(draws, channels, [report], () => periodSeconds - report.seconds);
  }
  const style = draws.pick(['on-off', 'fixed', 'fixed', 'meters']);
  const baud = style === 'on-off' ? draws.logParameter(1e3, 33e3) : draws.logParameter(4e3, 300e3);
  const keying = { baud, index: draws.logParameter(0.5, baud < 50e3 ? 5 : 1.5), smoothing: 0.6, preambleSymbols: 32 };
  const frames = several(draws.pick([1, 3]), () => {
    const seconds = Math.min(0.1, draws.logParameter(100, 1000) / baud);
    return style === 'on-off' ? onOffKeying(draws, baud, seconds) : fsk(draws, keying, seconds);
  });
  const gapSeconds = draws.logParameter(3e-3, 0.4);
  if (style === 'meters') {
    const channels = several(50, (channel) => frequencyHz + (channel - 25) * 300e3);
    return packets(draws, channels, frames, () => draws.wait(3 * gapSeconds));
  }
  const isRegular = draws.chance(0.6);
  return packets(draws, [frequencyHz], frames, () => (isRegular ? gapSeconds : draws.wait(gapSeconds)));
}

/** A phone's uplink: whole milliseconds on some of the resource blocks, with a Zadoff-Chu pilot in every half. */
function* lteUplink(draws: Draws, frequencyHz: number): Transmissions {
  const grants = several(4, () => {
    const carriers = 12 * draws.pick([2, 6, 12, 25, 40, 48]) + 1;
    const pilot = zadoffChu(1 + draws.integer(carriers - 1));
    const fillings = several(14, (symbol) => (symbol % 7 === 3 ? pilot : qam(4)));
    const offsetHz = draws.uniform(-0.5, 0.5) * (601 - carriers) * 15e3;
    return { waveform: lteLike(draws, carriers, fillings), frequencyHz: frequencyHz + offsetHz };
  });
  const meanSeconds = draws.logParameter(1e-3, 30e-3);
  for (let startSeconds = -draws.uniform(0, 1e-3); ; startSeconds += Math.ceil(1e3 * draws.wait(meanSeconds)) / 1e3) {
    yield { startSeconds, ...draws.pick(grants) };
  }
}

/** A base station never stops: pilots in four symbols of fourteen, sync every 5 ms, and data as the load demands. */
function lteDownlink(draws: Draws, frequencyHz: number): Transmissions {
  const carriers = draws.pick([73, 181, 301, 601, 601, 601, 901, 1201]);
  const load = Math.min(1, draws.parameter(-0.1, 1.3));
  const isWholeBand = draws.chance(0.5);
  const subframe = (hasSync: boolean): Waveform => {
    const isBusy = draws.chance(load);
    const groups = several(17, () => (isWholeBand ? isBusy : draws.chance(load)));
    const fillings = several(14, (symbol): Filling => {
      const hasPilots = symbol % 7 === 0 || symbol % 7 === 4;
      const data = qam(4, (carrier, count) => {
        const isBroadcast = hasSync && symbol >= 5 && symbol <= 10 && Math.abs(carrier - count / 2) < 36;
        return (hasPilots && carrier % 3 === 0) || isBroadcast || groups[Math.floor((17 * carrier) / count)]!;
      });
      return (values, random) => {
        data(values, random);
        if (hasSync && symbol === 6) zadoffChu(29, 63)(values, random);
      };
    });
    return { ...lteLike(draws, carriers, fillings), fullPower: 1 };
  };
  const [sync, plain] = [subframe(true), several(5, () => subframe(false))];
  return continuously(draws, frequencyHz, (index) => (index % 5 === 0 ? sync : draws.pick(plain)));
}

function carrier(draws: Draws, frequencyHz: number): Transmissions {
  const waveform = tone(0.1);
  return continuously(draws, frequencyHz, () => waveform);
}

/** Bursts of any size, so that the networks learn that a size alone names nothing. */
function stranger(draws: Draws, frequencyHz: number): Transmissions {
  const [bandwidthHz, seconds] = [draws.logParameter(2e6, 24e6), draws.logParameter(0.1e-3, 3e-3)];
  const waveform = draws.pick([sweep, otherOfdm, (): Waveform => psk(draws, bandwidthHz / 1.2, 4, seconds)])(
    draws,
    bandwidthHz,
    seconds,
  );
  const [gapSeconds, isRegular] = [draws.logParameter(0.5e-3, 50e-3), draws.chance(0.5)];
  return packets(draws, [frequencyHz], [waveform], () => (isRegular ? gapSeconds : draws.wait(gapSeconds)));
}

export const OTHER_TRANSMITTERS: Readonly<Record<OtherSignal | 'unknown', Transmitter>> = {
  unknown: stranger,
  wifi,
  bluetooth,
  zigbee,
  microwave,
  lorawan: loraWan,
  telemetry,
  lte: (draws, frequencyHz) => (draws.chance(0.7) ? lteDownlink : lteUplink)(draws, frequencyHz),
  carrier,
};
