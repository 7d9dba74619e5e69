import type { RadioEmitter } from '../core/evidence.js';
import type { RadioKind } from '../core/radio.js';

/** None holds a comma. A drone link is only ever "like" its model, since nothing is decoded. */
export const RADIO_KIND_NAMES: Readonly<Record<RadioKind, string>> = {
  droneid: 'DroneID-like bursts',
  'ofdm-video': 'OcuSync-like video',
  'ofdm-control': 'OcuSync-like control link',
  'fsk-control': 'Hopping FSK control link',
  'lora-control': 'Hopping LoRa control link',
  'fpv-video': 'Analogue FPV-like video',
  wifi: 'Wi-Fi',
  bluetooth: 'Bluetooth',
  zigbee: 'Zigbee',
  microwave: 'Microwave oven',
  lorawan: 'LoRaWAN-like packets',
  telemetry: 'Narrow data link',
  lte: 'LTE',
  carrier: 'Carrier or spur',
  unknown: 'Unknown signal',
};

export function describeEmitter(emitter: Omit<RadioEmitter, 'description'>): string {
  const { kind, bandwidthHz, centreHz, lowOffsetHz, highOffsetHz, hops } = emitter;
  const width =
    bandwidthHz < 0.95e6 ? `${Number((bandwidthHz / 1e3).toPrecision(2))} kHz` : `${roundedMegahertz(bandwidthHz)} MHz`;
  const placeOf = (offsetHz: number): string => {
    const megahertz = Math.round(((centreHz ?? 0) + offsetHz) / 1e5) / 10;
    return `${centreHz === undefined && megahertz > 0 ? '+' : ''}${megahertz.toFixed(1)}`;
  };
  const where = hops
    ? `over ${placeOf(lowOffsetHz)} to ${placeOf(highOffsetHz)}`
    : `at ${placeOf((lowOffsetHz + highOffsetHz) / 2)}`;
  return `${RADIO_KIND_NAMES[kind]}, ${width}, ${where} MHz${centreHz === undefined ? ' from the tuning' : ''}`;
}

function roundedMegahertz(frequencyHz: number): number {
  return Number((frequencyHz / 1e6).toFixed(frequencyHz < 5e6 ? 1 : 0));
}
