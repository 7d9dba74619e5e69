// The retained MQTT messages: the station's state, and the discovery that makes it a device in Home Assistant.
import type { Present } from './receiver.js';

/** Each payload under its topic. */
export type Messages = Readonly<Record<string, string>>;

/** A broker that restarts can keep "online" and lose the will, so the state also expires unless it is repeated. */
export const EXPIRY_SECONDS = 60;

const DRONE_STATES = { drone: 'ON', clear: 'OFF', blind: 'None' } as const;
type Sky = keyof typeof DRONE_STATES;

export function skyMessages(base: string, sky: Sky): Messages {
  // Home Assistant reads None as "unknown".
  return { [`${base}/sky`]: sky, [`${base}/drone`]: DRONE_STATES[sky] };
}

export function stateMessages(base: string, { status, alarms }: Present): Messages {
  const blind = status.sources
    .filter((source) => source.status !== 'seeing')
    .map((source) => `${source.name}: ${source.problem ?? source.status}`);
  const faults = [...blind, ...status.warnings];
  return {
    // An open incident that is late is no alarm, and no clear sky either.
    ...skyMessages(base, alarms.length > 0 ? 'drone' : status.sky === 'clear' ? 'clear' : 'blind'),
    [`${base}/health`]: JSON.stringify({ state: faults.length > 0 ? 'ON' : 'OFF', faults }),
    [`${base}/availability`]: 'online',
  };
}

export function deviceIdOf(base: string): string {
  return base.replaceAll('/', '_');
}

export function discoveryMessages(prefix: string, base: string, stationName: string): Messages {
  const deviceId = deviceIdOf(base);
  const entity = (component: string, topic: string, config: object): [string, string] => [
    `${prefix}/${component}/${deviceId}/${topic}/config`,
    JSON.stringify({
      ...config,
      unique_id: `${deviceId}_${topic}`,
      state_topic: `${base}/${topic}`,
      availability_topic: `${base}/availability`,
      qos: 1,
      device: { identifiers: [deviceId], name: stationName, manufacturer: 'Lapwing', model: 'Drone detection station' },
      origin: { name: 'Lapwing' },
    }),
  ];
  const expiring = { expire_after: EXPIRY_SECONDS };
  return Object.fromEntries([
    entity('binary_sensor', 'drone', { name: 'Drone', device_class: 'occupancy', icon: 'mdi:quadcopter', ...expiring }),
    entity('sensor', 'sky', { name: 'Sky', device_class: 'enum', options: Object.keys(DRONE_STATES), ...expiring }),
    entity('binary_sensor', 'health', {
      name: 'Fault',
      device_class: 'problem',
      entity_category: 'diagnostic',
      value_template: '{{ value_json.state }}',
      json_attributes_topic: `${base}/health`,
      ...expiring,
    }),
    entity('event', 'incident', { name: 'Incident', event_types: ['opened', 'ended', 'late'] }),
  ]);
}
