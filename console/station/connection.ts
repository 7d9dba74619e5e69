// Holds the station's event stream open for ever, and knows when it has gone quiet.
import type { Session, StatusReply, StreamEvents } from '../../src/station/http/wire.js';
import { get } from './api.js';
import { Observable } from './observable.js';

/** The station speaks once a second. A cut cable raises no error, so silence has to count as one. */
const SILENCE_MS = 4000;
export const RETRY_MS = 1000;
const RENEWAL_MS = 86_400_000;

export interface Link {
  readonly state: 'connecting' | 'live' | 'lost' | 'logged-out';
  /** The last that was heard, which says nothing of the present unless the link is live. */
  readonly status: StatusReply | undefined;
}

class Connection {
  readonly link = new Observable<Link>({ state: 'connecting', status: undefined });
  readonly session = new Observable<Session | undefined>(undefined);
  /** Rises at each connection: what was fetched before may be out of date. */
  readonly connectionCount = new Observable(0);
  readonly #incidentListeners = new Set<(change: StreamEvents['incident']) => void>();
  #stream: EventSource | undefined;
  #timer: number | undefined;
  #attempt = 0;

  async connect(): Promise<void> {
    const attempt = ++this.#attempt;
    this.#hangUp();
    // An event stream does not say why it was refused, so ask first.
    const session = await get<Session>('/api/session', SILENCE_MS).catch(() => undefined);
    if (attempt !== this.#attempt) return;
    if (!session) return this.#retry();
    this.session.set(session);
    if (session.loggedIn) this.#listen();
    else this.#retry('logged-out');
  }

  /** Returns the way to stop. */
  onIncident(listener: (change: StreamEvents['incident']) => void): () => void {
    this.#incidentListeners.add(listener);
    return (): void => void this.#incidentListeners.delete(listener);
  }

  #listen(): void {
    const stream = new EventSource('/api/events');
    this.#stream = stream;
    this.#expectWord();
    stream.onerror = (): void => this.#retry();
    stream.onopen = (): void => this.connectionCount.set(this.connectionCount.value + 1);
    stream.addEventListener('status', ({ data }) => {
      this.link.set({ state: 'live', status: JSON.parse(data) });
      this.#expectWord();
    });
    stream.addEventListener('incident', ({ data }) => {
      const change = JSON.parse(data);
      for (const listener of this.#incidentListeners) listener(change);
    });
  }

  #expectWord(): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#retry(), SILENCE_MS);
  }

  /** Tries again when logged out too, since another tab may log in. */
  #retry(state: 'lost' | 'logged-out' = 'lost'): void {
    this.#hangUp();
    this.link.set({ state, status: this.link.value.status });
    this.#timer = window.setTimeout(() => this.connect(), RETRY_MS);
  }

  #hangUp(): void {
    clearTimeout(this.#timer);
    this.#stream?.close();
  }
}

export const station = new Connection();

// Asking renews the login, which a console that is never reloaded would otherwise outlast.
setInterval(() => get('/api/session').catch(reportError), RENEWAL_MS);
