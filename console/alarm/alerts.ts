// The incidents that are open, or that nobody has attended to yet.
import type { IncidentList, IncidentRecord } from '../../src/station/http/wire.js';
import { get, incidentPath, send, withQuery } from '../station/api.js';
import { station } from '../station/connection.js';
import { Observable } from '../station/observable.js';

const SHIFT_SECONDS = 12 * 3600;
const LONGEST_PAGE = 500;

export interface Alert {
  readonly incident: IncidentRecord;
  /** It was seen open, and goes on sounding after it ends: the guard may have been out of the room. */
  readonly isSounding: boolean;
  readonly isOpen: boolean;
}

/** Newest first. */
export const alerts = new Observable<readonly Alert[]>([]);

const held = new Map<string, Alert>();
const silencedIds = new Set<string>();
/** What the stream has said since it connected is newer than any list fetched meanwhile. */
let streamedIds: Set<string> | undefined;
let isBehind = false;

export const isWaiting = ({ acknowledged, mark }: IncidentRecord): boolean => acknowledged === null && mark === null;

/** Silences them at once, even if the station cannot be told. */
export async function acknowledge(ids: readonly string[]): Promise<void> {
  for (const id of ids) {
    const alert = held.get(id);
    if (!alert) continue;
    silencedIds.add(id);
    held.set(id, { ...alert, isSounding: false });
  }
  publish();
  for (const id of ids) await send('POST', `${incidentPath(id)}/acknowledge`);
}

function take(incident: IncidentRecord): void {
  const { id } = incident;
  const isOpen = incident.state === 'open' && !incident.late;
  const isSounding = isWaiting(incident) && !silencedIds.has(id) && (isOpen || held.get(id)?.isSounding === true);
  if (isOpen || isWaiting(incident)) held.set(id, { incident, isSounding, isOpen });
  else forget(id);
}

function forget(id: string): void {
  held.delete(id);
  silencedIds.delete(id);
}

function publish(): void {
  alerts.set([...held.values()].sort((a, b) => b.incident.alerted - a.incident.alerted));
}

async function catchUp(nowSeconds: number): Promise<void> {
  const streamed = streamedIds!;
  const query = { acknowledged: 'false', mark: 'none', from: nowSeconds - SHIFT_SECONDS, limit: LONGEST_PAGE };
  const { incidents } = await get<IncidentList>(withQuery('/api/incidents', query));
  if (streamed !== streamedIds) return;
  const waitingIds = new Set(incidents.map(({ id }) => id));
  for (const id of held.keys()) if (!streamed.has(id) && !waitingIds.has(id)) forget(id);
  for (const incident of incidents) if (!streamed.has(incident.id)) take(incident);
  streamedIds = undefined;
  publish();
}

station.onIncident(({ incident }) => {
  streamedIds?.add(incident.id);
  take(incident);
  publish();
});

station.connectionCount.subscribe(() => {
  streamedIds = new Set();
  isBehind = true;
  // The stream begins by repeating those that are still open.
  for (const [id, alert] of held) held.set(id, { ...alert, isOpen: false });
  publish();
});

station.link.subscribe(({ state, status }) => {
  if (state !== 'live' || !isBehind) return;
  isBehind = false;
  catchUp(status!.timeSeconds).catch(() => {
    isBehind = streamedIds !== undefined;
  });
});
