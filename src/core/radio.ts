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
export const OTHER_SIGNALS = [
  'wifi',
  'bluetooth',
  'zigbee',
  'microwave',
  'lorawan',
  'telemetry',
  'lte',
  'carrier',
] as const;
export type OtherSignal = (typeof OTHER_SIGNALS)[number];

export const RADIO_KINDS = [...DRONE_LINKS, ...OTHER_SIGNALS, 'unknown'] as const;
export type RadioKind = (typeof RADIO_KINDS)[number];

export function isDroneLink(kind: RadioKind): kind is DroneLink {
  return (DRONE_LINKS as readonly RadioKind[]).includes(kind);
}
