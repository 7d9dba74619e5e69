// One connection to an MQTT broker. The library's own reconnection is off, since it would replay old messages as new.
import { connect, type IClientOptions, type MqttClient } from 'mqtt';
import { incidentRecord } from '../incident-record.js';
import type { MqttConfig } from './config.js';
import type { Endpoint } from './endpoint.js';
import {
  deviceIdOf,
  discoveryMessages,
  EXPIRY_SECONDS,
  type Messages,
  skyMessages,
  stateMessages,
} from './home-assistant.js';
import { type Delivery, idOf, type Link, type Present } from './receiver.js';

const KEEPALIVE_SECONDS = 10;

export class MqttLink implements Link {
  private readonly base: string;
  private readonly discovery: Messages;
  private readonly client: MqttClient;
  private readonly published = new Map<string, string>();
  private readonly connected: Promise<void>;
  private repeatedSeconds = -Infinity;
  private failure: Error | undefined;
  private interrupt = (_error: Error): void => {};

  constructor(endpoint: Endpoint, { topic, discoveryPrefix }: MqttConfig, stationName: string, wake: () => void) {
    const { scheme, host, port, username, password, tls } = endpoint;
    this.base = topic ?? `lapwing/${idOf(stationName)}`;
    this.discovery = discoveryPrefix ? discoveryMessages(discoveryPrefix, this.base, stationName) : {};
    this.client = connect({
      ...tls,
      ...{ protocol: scheme, host, port, username, password },
      // A restarted station takes over its old session, whose will would otherwise fire after its "online".
      clientId: deviceIdOf(this.base),
      keepalive: KEEPALIVE_SECONDS,
      reconnectPeriod: 0,
      will: { topic: `${this.base}/availability`, payload: 'offline', qos: 1, retain: true },
    } as IClientOptions);
    const fail = (error: Error): void => {
      this.failure ??= error;
      this.interrupt(this.failure);
      wake();
    };
    this.client.on('error', fail).on('close', () => fail(new Error('the connection was closed')));
    this.client.on('message', (_topic, payload) => {
      if (payload.toString() !== 'online') return;
      this.published.clear();
      wake();
    });
    this.connected = new Promise((resolve) => this.client.once('connect', () => resolve()));
    if (discoveryPrefix) this.client.once('connect', () => this.client.subscribe(`${discoveryPrefix}/status`));
  }

  async refresh(present: Present): Promise<void> {
    await this.unlessBroken(this.connected);
    const state = stateMessages(this.base, present);
    if (Math.abs(present.nowSeconds - this.repeatedSeconds) > EXPIRY_SECONDS / 3) {
      for (const topic of Object.keys(state)) this.published.delete(topic);
      this.repeatedSeconds = present.nowSeconds;
    }
    await this.retain({ ...this.discovery, ...state });
  }

  async deliver({ id, event, incident }: Delivery): Promise<void> {
    const eventType = event === 'opened' && incident.isLate ? 'late' : event;
    const payload = JSON.stringify({ event_type: eventType, event_id: id, ...incidentRecord(incident) });
    await this.unlessBroken(this.client.publishAsync(`${this.base}/incident`, payload, { qos: 1 }));
  }

  async end(): Promise<void> {
    await this.retain({ ...skyMessages(this.base, 'blind'), [`${this.base}/availability`]: 'offline' });
    await this.client.endAsync();
  }

  destroy(): void {
    this.client.end(true);
    this.client.stream.destroy();
  }

  private async retain(messages: Messages): Promise<void> {
    const changed = Object.entries(messages).filter(([topic, payload]) => this.published.get(topic) !== payload);
    const sent = changed.map(([topic, payload]) => {
      this.published.set(topic, payload);
      return this.client.publishAsync(topic, payload, { qos: 1, retain: true });
    });
    await this.unlessBroken(Promise.all(sent));
  }

  /** The library leaves a publication pending when its connection goes. */
  private unlessBroken(work: Promise<unknown>): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.interrupt = reject;
      if (this.failure) reject(this.failure);
      work.then(resolve, reject);
    });
  }
}
