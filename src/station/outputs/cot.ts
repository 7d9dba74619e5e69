// One connection to a Cursor-on-Target receiver, over UDP, TCP or TLS.
import { createSocket } from 'node:dgram';
import { connect as connectTcp, isIPv6 } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect as connectTls } from 'node:tls';
import type { Logger } from 'pino';
import { InputError } from '../../core/errors.js';
import type { StationStatus } from '../types.js';
import type { CotConfig } from './config.js';
import { droneMarker, type Marker, STALE_SECONDS, sensorMarkers, xmlOf } from './cot-events.js';
import type { Endpoint } from './endpoint.js';
import type { Delivery, Link, Present } from './receiver.js';

interface Wire {
  send(text: string): void;
  destroy(): void;
}

const DRONE_REPEAT_SECONDS = 0.9;
/** Nothing acknowledges an event. A closed port or a refused certificate shows as an error soon after sending. */
const SETTLE_MS = 250;

/** Every event needs a point, and none is ever made up. */
export function checkPlaced({ position, sources }: StationStatus): void {
  const unplaced = sources.find((source) => !source.position);
  if (position || (sources.length > 0 && !unplaced)) return;
  throw new InputError(
    `Cursor-on-Target needs to know where ${unplaced?.name ?? 'the station'} stands: give --position LAT,LON, or position in the site file`,
  );
}

export class CotLink implements Link {
  private readonly wire: Wire;
  private readonly opened: Promise<void>;
  private sent = new Map<string, { callsign: string; timeSeconds: number }>();
  private failure: Error | undefined;

  constructor(
    endpoint: Endpoint,
    private readonly config: CotConfig,
    private readonly log: Logger,
    wake: () => void,
  ) {
    let settle = (): void => {};
    this.opened = new Promise((resolve) => {
      settle = resolve;
    });
    this.wire = (endpoint.scheme === 'udp' ? datagramWire : streamWire)(endpoint, settle, (error) => {
      this.failure ??= error;
      settle();
      wake();
    });
  }

  async refresh(present: Present): Promise<void> {
    const { nowSeconds, status, alarms } = present;
    const drones = alarms.flatMap((incident) => droneMarker(incident, present, this.config.rangeMetres) ?? []);
    const markers = [...drones, ...sensorMarkers(status)];
    const due = markers.filter((marker) => {
      const last = this.sent.get(marker.uid);
      const repeatSeconds = drones.includes(marker) ? DRONE_REPEAT_SECONDS : STALE_SECONDS / 3;
      return last?.callsign !== marker.callsign || Math.abs(nowSeconds - last.timeSeconds) >= repeatSeconds;
    });
    this.sent = new Map(
      markers.map((marker) => {
        const { uid, callsign } = marker;
        return [uid, due.includes(marker) ? { callsign, timeSeconds: nowSeconds } : this.sent.get(uid)!];
      }),
    );
    await this.send(due);
  }

  async deliver({ latest }: Delivery, present: Present): Promise<void> {
    const marker = droneMarker(latest, present, this.config.rangeMetres);
    if (marker) await this.send([marker]);
    else this.log.warn(`Cursor-on-Target: incident ${latest.id} is left out, since none of its sensors has a position`);
  }

  destroy(): void {
    this.wire.destroy();
  }

  private async send(markers: readonly Marker[]): Promise<void> {
    await this.opened;
    if (markers.length > 0 && !this.failure) {
      for (const marker of markers) this.wire.send(xmlOf(marker, Date.now() / 1000));
      await sleep(SETTLE_MS);
    }
    if (this.failure) throw this.failure;
  }
}

function datagramWire({ host, port }: Endpoint, onOpen: () => void, onFailure: (error: Error) => void): Wire {
  const socket = createSocket(isIPv6(host) ? 'udp6' : 'udp4');
  let isOpen = true;
  socket.on('connect', onOpen).on('error', onFailure).connect(port!, host);
  return {
    send: (text) => socket.send(text, (error) => error && onFailure(error)),
    destroy: (): void => {
      if (isOpen) socket.close();
      isOpen = false;
    },
  };
}

function streamWire({ host, port, tls }: Endpoint, onOpen: () => void, onFailure: (error: Error) => void): Wire {
  const socket = tls ? connectTls({ ...tls, host, port }, onOpen) : connectTcp({ host, port: port! }, onOpen);
  socket.on('error', onFailure).on('close', () => onFailure(new Error('the connection was closed')));
  // A TAK server sends everyone else's events back.
  socket
    .setNoDelay()
    .setKeepAlive(true, 1000 * STALE_SECONDS)
    .resume();
  return {
    send: (text): void => {
      if (socket.writableLength > 2 ** 20) onFailure(new Error('it has stopped reading'));
      else socket.write(text);
    },
    destroy: () => socket.destroy(),
  };
}
