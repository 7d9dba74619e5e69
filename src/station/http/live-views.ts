// Pictures and spectra over one WebSocket. A slow reader gets the latest view of each source, and misses the rest.
import type { WebSocket } from '@fastify/websocket';
import type { LiveView } from '../types.js';
import type { Api } from './api.js';
import { MAX_READERS } from './event-stream.js';
import type { StationFace } from './face.js';
import { type LiveHeader, liveRequestSchema } from './wire.js';

const MAX_UNSENT_BYTES = 2 ** 16;
const CLOSE_CODES = { badRequest: 1008, tryLater: 1013 };

export function liveViews(api: Api, station: StationFace): void {
  api.get('/api/live', { websocket: true }, (socket) => {
    if (api.websocketServer.clients.size > MAX_READERS) {
      socket.close(CLOSE_CODES.tryLater, `the limit is ${MAX_READERS} live connections at once`);
    } else showViews(socket, station);
  });
}

function showViews(socket: WebSocket, station: StationFace): void {
  const stops = new Map<string, () => void>();
  /** In order of waiting, so that every source gets its turn. */
  const waiting = new Map<string, LiveView>();
  const sendWaiting = (): void => {
    for (const [source, view] of waiting) {
      if (socket.readyState !== socket.OPEN || socket.bufferedAmount > MAX_UNSENT_BYTES) return;
      waiting.delete(source);
      socket.send(encode(source, view), sendWaiting);
    }
  };
  const watchOnly = (wanted: readonly string[]): void => {
    for (const [name, stop] of stops) {
      if (wanted.includes(name)) continue;
      stop();
      stops.delete(name);
      waiting.delete(name);
    }
    for (const name of wanted) {
      if (stops.has(name)) continue;
      const show = (view: LiveView): void => {
        waiting.set(name, view);
        sendWaiting();
      };
      stops.set(name, station.watch(name, show));
    }
  };

  socket.on('close', () => watchOnly([]));
  socket.on('message', (data) => {
    const sources = sourcesIn(data.toString());
    if (!sources) return socket.close(CLOSE_CODES.badRequest, 'expected {"sources": [NAME, ...]}, with 64 at most');
    const known = station.status().sources.map(({ name }) => name);
    watchOnly(sources.filter((name) => known.includes(name)));
  });
}

function sourcesIn(text: string): string[] | undefined {
  try {
    return liveRequestSchema.parse(JSON.parse(text)).sources;
  } catch {
    return undefined;
  }
}

function encode(source: string, view: LiveView): Buffer {
  const { jpeg, ...rest } = view.kind === 'picture' ? view : { ...view, jpeg: new Uint8Array() };
  const header = Buffer.from(JSON.stringify({ source, ...rest } satisfies LiveHeader));
  const length = Buffer.alloc(4);
  length.writeUInt32BE(header.length);
  return Buffer.concat([length, header, jpeg]);
}
