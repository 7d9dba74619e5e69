// Alerts to other programs. See docs/alerts.md.
import type { EventEmitter } from 'node:events';
import { InputError } from '../../core/errors.js';
import type { StationEvents } from '../types.js';
import type { OutputsConfig } from './config.js';
import { PATIENCE, type Patience } from './contact.js';
import { Courier, type OutboxContext, type Receiver } from './courier.js';
import { type Endpoint, type EndpointConfig, endpointOf } from './endpoint.js';
import { digestOf, type Link } from './receiver.js';

export interface OutputsContext extends OutboxContext {
  readonly events: EventEmitter<StationEvents>;
}

export interface Outputs {
  /** One for each receiver that is failing. */
  warnings(): string[];
  close(): Promise<void>;
}

/** Start it before anything is announced, since a new receiver starts at the end of the outbox. */
export async function startOutputs(
  config: OutputsConfig,
  context: OutputsContext,
  patience: Patience = PATIENCE,
): Promise<Outputs> {
  const couriers = (await receiversOf(config, context)).map((receiver) => new Courier(receiver, context, patience));
  const wake = (): void => {
    for (const courier of couriers) courier.wake();
  };
  context.events.on('incident', wake).on('status', wake);
  return {
    warnings: () => couriers.flatMap(({ warning }) => warning ?? []),
    close: async (): Promise<void> => {
      context.events.off('incident', wake).off('status', wake);
      await Promise.all(couriers.map((courier) => courier.close()));
    },
  };
}

async function receiversOf(config: OutputsConfig, { status, log }: OutputsContext): Promise<Receiver[]> {
  const receivers: Receiver[] = [];
  const add = <Config extends EndpointConfig & { topic?: string | undefined }>(
    kind: string,
    configs: readonly Config[],
    open: (endpoint: Endpoint, config: Config, wake: () => void) => Link,
  ): void => {
    for (const [index, one] of configs.entries()) {
      const endpoint = endpointOf(one);
      const label = `${kind}${configs.length > 1 ? ` ${index + 1}` : ''} to ${endpoint.origin}`;
      // A new password keeps the receiver's place, and a secret path stays out of the database.
      const key = digestOf(JSON.stringify([endpoint.origin, endpoint.path, one.topic]));
      if (receivers.some((other) => other.key === key)) throw new InputError(`${label}: is listed twice`);
      receivers.push({ label, key, open: (wake): Link => open(endpoint, one, wake) });
    }
  };
  if (config.webhooks.length > 0) {
    const { openWebhook } = await import('./webhook.js');
    add('Webhook', config.webhooks, openWebhook);
  }
  if (config.mqtt.length > 0) {
    const { MqttLink } = await import('./mqtt.js');
    add('MQTT', config.mqtt, (endpoint, one, wake) => new MqttLink(endpoint, one, status().name, wake));
  }
  if (config.cot.length > 0) {
    const { CotLink, checkPlaced } = await import('./cot.js');
    checkPlaced(status());
    add('Cursor-on-Target', config.cot, (endpoint, one, wake) => new CotLink(endpoint, one, log, wake));
  }
  return receivers;
}
