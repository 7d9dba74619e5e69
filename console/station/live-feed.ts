// One WebSocket for every live view on the page. A hidden tab asks for none, which spares the station the work.
import type { LiveHeader, LiveRequest } from '../../src/station/http/wire.js';
import { RETRY_MS, station } from './connection.js';

export type ViewListener = (header: LiveHeader, jpeg: Uint8Array<ArrayBuffer>) => void;

const MAX_SOURCES = 64;
const HEADER_START = 4;

const listeners = new Map<ViewListener, string>();
const decoder = new TextDecoder();
let socket: WebSocket | undefined;
let timer: number | undefined;

/** Returns the way to stop. */
export function watchSource(name: string, listener: ViewListener): () => void {
  listeners.set(listener, name);
  updateSoon();
  return (): void => {
    listeners.delete(listener);
    updateSoon();
  };
}

function updateSoon(delayMs = 0): void {
  clearTimeout(timer);
  timer = window.setTimeout(update, delayMs);
}

function update(): void {
  const sources = document.hidden ? [] : [...new Set(listeners.values())].slice(0, MAX_SOURCES);
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ sources } satisfies LiveRequest));
  else if (!socket && sources.length > 0 && station.link.value.state === 'live') open();
}

function open(): void {
  const opened = new WebSocket(`${location.origin.replace(/^http/, 'ws')}/api/live`);
  socket = opened;
  opened.binaryType = 'arraybuffer';
  opened.onopen = update;
  opened.onmessage = ({ data }): void => deliver(data);
  opened.onclose = (): void => {
    if (socket !== opened) return;
    socket = undefined;
    updateSoon(RETRY_MS);
  };
}

function deliver(message: ArrayBuffer): void {
  const headerBytes = new DataView(message).getUint32(0);
  const header: LiveHeader = JSON.parse(decoder.decode(new Uint8Array(message, HEADER_START, headerBytes)));
  const jpeg = new Uint8Array(message, HEADER_START + headerBytes);
  for (const [listener, name] of listeners) if (name === header.source) listener(header, jpeg);
}

document.addEventListener('visibilitychange', update);
station.link.subscribe(({ state }) => {
  if (state === 'live') {
    if (!socket) update();
    return;
  }
  // Whatever cut the event stream may have cut this too, without a word.
  socket?.close();
  socket = undefined;
});
