/** Radio links that mean a drone or its controller is near. */
export const DRONE_LINKS = [
  'droneid',
  'ofdm-video',
  'ofdm-control',
  'fsk-control',
  'lora-control',
  'fpv-video',
] as const;
export type DroneLink = (typeof DRONE_LINKS)[number];

/** `telemetry` is any other narrow data link, such as a meter, a weather sensor or a wireless mouse. */
const OTHER_SIGNALS = ['wifi', 'bluetooth', 'zigbee', 'microwave', 'lorawan', 'telemetry', 'lte', 'carrier'] as const;
export type OtherSignal = (typeof OTHER_SIGNALS)[number];

export const RADIO_KINDS = [...DRONE_LINKS, ...OTHER_SIGNALS, 'unknown'] as const;
export type RadioKind = (typeof RADIO_KINDS)[number];

export function isDroneLink(kind: RadioKind): kind is DroneLink {
  return (DRONE_LINKS as readonly RadioKind[]).includes(kind);
}

/** The picture of one channel's whole recording, at a bounded size. Levels are dB under full scale, for the whole rate. */
export interface RadioSpectrum {
  readonly channel: number;
  readonly rateHz: number;
  /** Unknown also when the receiver was retuned. */
  readonly centreHz: number | undefined;
  /** Bins run from half the rate under the tuning to half the rate over it. */
  readonly binCount: number;
  /** Rows count stored samples, so a gap between captures takes no room. */
  readonly samplesPerRow: number;
  /** Row by row. A row that holds nothing is NaN. */
  readonly waterfallDb: Float32Array;
  /** How often each bin was seen at each level: level by level, from `lowestDb` up in steps of 1 dB. */
  readonly persistence: Uint32Array;
  readonly lowestDb: number;
}
