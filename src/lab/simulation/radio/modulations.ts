// Single-carrier waveforms: shaped symbols, chirps and frequency-modulated video.
import type { Draws } from './draws.js';
import { several, type Waveform } from './transmission.js';

const TURN = 2 * Math.PI;

/** A carrier of constant strength that is `frequencyAt(sample)` Hz off centre. */
function swept(rateHz: number, seconds: number, frequencyAt: (sample: number) => number): Waveform {
  const count = Math.round(rateHz * seconds);
  const make = (): Float32Array => {
    const samples = new Float32Array(2 * count);
    for (let at = 0, phase = 0; at < count; at++) {
      phase += (TURN * frequencyAt(at)) / rateHz;
      phase -= TURN * Math.round(phase / TURN);
      samples[2 * at] = Math.cos(phase);
      samples[2 * at + 1] = Math.sin(phase);
    }
    return samples;
  };
  return { rateHz, seconds: count / rateHz, make };
}

export function tone(seconds: number): Waveform {
  return swept(100e3, seconds, () => 0);
}

/** A carrier that is swept up and down, or only up, as by a radar or a switching power supply. */
export function sweep(draws: Draws, spanHz: number, seconds: number): Waveform {
  const [rateHz, sweepHz, isSawtooth] = [1.5 * spanHz, draws.logUniform(2e3, 200e3), draws.chance(0.5)];
  return swept(rateHz, seconds, (at) => {
    const place = ((at * sweepHz) / rateHz) % 1;
    return spanHz * ((isSawtooth ? place : Math.abs(2 * place - 1)) - 0.5);
  });
}

export interface Keying {
  readonly baud: number;
  /** The shift between the two tones, over the symbol rate. */
  readonly index: number;
  /** The share of a symbol that a change of tone takes. */
  readonly smoothing: number;
  readonly preambleSymbols: number;
}

/** Two-tone frequency-shift keying with rounded steps, after a preamble of alternating bits. */
export function fsk(draws: Draws, { baud, index, smoothing, preambleSymbols }: Keying, seconds: number): Waveform {
  const random = draws.fork();
  const perSymbol = 2 * Math.ceil(index + 1.5);
  let [symbol, before, now] = [-1, 0, 0];
  return swept(baud * perSymbol, seconds, (at) => {
    if (Math.floor(at / perSymbol) !== symbol) {
      symbol++;
      [before, now] = [now, 2 * (symbol < preambleSymbols ? symbol % 2 : random.integer(2)) - 1];
    }
    const progress = Math.min(1, ((at % perSymbol) + 0.5) / perSymbol / smoothing);
    return (before + (now - before) * progress * progress * (3 - 2 * progress)) * 0.5 * index * baud;
  });
}

/** Plain rising chirps, two sync symbols, two and a quarter falling chirps, then chirps shifted by the data. */
export function lora(
  draws: Draws,
  bandwidthHz: number,
  spreading: number,
  preamble: number,
  seconds: number,
): Waveform {
  const chips = 2 ** spreading;
  const shifts = several(Math.ceil((seconds * bandwidthHz) / chips) + 1, () => draws.integer(chips));
  const direction = draws.pick([1, -1]);
  return swept(2 * bandwidthHz, seconds, (at) => {
    const symbols = (at + 0.5) / 2 / chips;
    const intoData = symbols - preamble - 4.25;
    const isFalling = intoData < 0 && intoData >= -2.25;
    const sync = symbols < preamble || isFalling ? 0 : 8 * (1 + Math.floor(symbols - preamble));
    const place = intoData < 0 ? symbols + sync / chips : intoData + shifts[Math.floor(intoData)]! / chips;
    return (isFalling ? -direction : direction) * ((place % 1) - 0.5) * bandwidthHz;
  });
}

/** Symbols through a raised-cosine pulse. `symbolAt` gives each one's strength and phase, in order. */
function shaped(baud: number, seconds: number, symbolAt: (index: number) => readonly [number, number]): Waveform {
  const [perSymbol, span, rollOff] = [3, 3, 0.45];
  const count = Math.round(baud * seconds);
  const make = (): Float32Array => {
    const pulse = Float32Array.from({ length: 2 * span * perSymbol }, (_, at) => {
      const t = (at + 0.5) / perSymbol - span;
      return ((Math.sin(Math.PI * t) / (Math.PI * t)) * Math.cos(Math.PI * rollOff * t)) / (1 - (2 * rollOff * t) ** 2);
    });
    const samples = new Float32Array(2 * (count * perSymbol + pulse.length));
    for (let symbol = 0; symbol < count; symbol++) {
      const [strength, phase] = symbolAt(symbol);
      const [i, q] = [strength * Math.cos(phase), strength * Math.sin(phase)];
      for (let tap = 0, at = 2 * symbol * perSymbol; tap < pulse.length; tap++, at += 2) {
        samples[at]! += i * pulse[tap]!;
        samples[at + 1]! += q * pulse[tap]!;
      }
    }
    return samples.subarray(2 * span * perSymbol, 2 * (span + count) * perSymbol);
  };
  return { rateHz: baud * perSymbol, seconds: count / baud, make };
}

export function psk(draws: Draws, baud: number, points: number, seconds: number): Waveform {
  const random = draws.fork();
  return shaped(baud, seconds, () => [1, (TURN * random.integer(points)) / points]);
}

export function onOffKeying(draws: Draws, baud: number, seconds: number): Waveform {
  const random = draws.fork();
  const oversampling = 8;
  let isOn = true;
  return shaped(baud * oversampling, seconds, (index) => {
    // Manchester coding: a change in the middle of every bit.
    if (index % oversampling === 0 && index > 0) isOn = (index / oversampling) % 2 ? !isOn : random.chance(0.5);
    return [isOn ? 1 : 0, 0];
  });
}

const BARKER = [1, -1, 1, 1, -1, 1, 1, 1, -1, -1, -1];

/** 802.11b at 11 million chips a second: Barker-spread bits, or after the header the unspread chips of its fast rates. */
export function wifiSpread(draws: Draws, isFast: boolean, seconds: number): Waveform {
  const random = draws.fork();
  const headerChips = 11 * draws.pick([96, 192]);
  let phase = 0;
  return shaped(11e6, seconds, (chip) => {
    if (isFast && chip >= headerChips) return [1, (TURN * random.integer(4)) / 4];
    if (chip % 11 === 0) phase = Math.PI * random.integer(2);
    return [BARKER[chip % 11]!, phase];
  });
}

export interface VideoFormat {
  readonly lineSeconds: number;
  /** From the tip of the sync pulse to white. */
  readonly swingHz: number;
  readonly colourHz: number;
  readonly soundHz: number;
  readonly soundDeviationHz: number;
}

/** Lines of composite video on an FM carrier: sync pulse, colour burst, and a picture that changes slowly downwards. */
export function fmVideo(draws: Draws, format: VideoFormat, lines: number, isBlank: boolean): Waveform {
  const { lineSeconds, swingHz, colourHz, soundHz, soundDeviationHz } = format;
  const rateHz = 24e6;
  const [brightness, colour, slant] = [draws.uniform(0.25, 0.75), draws.uniform(0, 0.15), draws.uniform(-0.2, 0.2)];
  const picture = several(64, () => brightness + draws.uniform(-0.25, 0.25));
  return swept(rateHz, lines * lineSeconds, (at) => {
    const seconds = at / rateHz;
    const line = Math.floor(seconds / lineSeconds);
    const micros = (seconds - line * lineSeconds) * 1e6;
    const chroma = Math.sin(TURN * ((colourHz * seconds) % 1));
    let level = 0.3;
    if (micros < 4.7) level = 0;
    else if (micros > 5.6 && micros < 7.9) level += 0.15 * chroma;
    else if (micros > 10.5 && micros < 62 && !isBlank) {
      level += 0.7 * picture[Math.floor(micros / 3 + slant * line + 32) & 63]! + colour * chroma;
    }
    return (level - 0.5) * swingHz + soundDeviationHz * Math.sin(TURN * ((soundHz * seconds) % 1));
  });
}

/** A magnetron's pulse in one half-cycle of the mains: it is pulled in frequency as the voltage rises and falls. */
export function magnetron(draws: Draws, seconds: number, pullHz: number): Waveform {
  const rateHz = 2.5 * pullHz + 1e6;
  const [rippleHz, ripple] = [draws.logUniform(300, 60e3), draws.uniform(0, 0.1)];
  return swept(rateHz, seconds, (at) => {
    const voltage = Math.sin((Math.PI * at) / rateHz / seconds);
    return pullHz * (Math.sqrt(Math.abs(voltage)) - 0.9 + ripple * Math.sin((TURN * rippleHz * at) / rateHz));
  });
}
