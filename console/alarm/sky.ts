// The one answer that the console exists to give.
import { counted } from '../../src/outputs/report/wording.js';
import type { IncidentRecord, StatusReply } from '../../src/station/http/wire.js';
import { clockTime } from '../parts/times.js';
import { type Link, station } from '../station/connection.js';
import { useObserved } from '../station/observable.js';
import { reasonOf, type Source } from '../station/sources.js';
import { type Alert, alerts } from './alerts.js';

export interface Sky {
  readonly state: StatusReply['sky'];
  readonly detail: string;
}

export const SKY_WORDS = { clear: 'Clear', drone: 'Drone', blind: 'Blind' };

export function useSky(): Sky {
  return skyOf(useObserved(station.link), useObserved(alerts));
}

/** The names of the sources that have sensed the drone of an open incident. */
export function useSensingSources(): ReadonlySet<string> {
  return new Set(useOpenIncidents().flatMap(({ sources }) => sources));
}

/** With no live link, none is known to be open. */
export function useOpenIncidents(): IncidentRecord[] {
  const isLive = useObserved(station.link).state === 'live';
  return useObserved(alerts).flatMap(({ incident, isOpen }) => (isOpen && isLive ? incident : []));
}

function skyOf({ state, status }: Link, current: readonly Alert[]): Sky {
  if (state !== 'live' || !status) return { state: 'blind', detail: linkProblem({ state, status }) };
  const failing = status.sources.filter((source) => source.status !== 'seeing');
  const open = current.find(({ isOpen }) => isOpen)?.incident;
  if (open || status.sky === 'drone') {
    const sensed = open ? `Since ${clockTime(open.alerted)}, sensed by ${open.sources.join(', ')}.` : '';
    return { state: 'drone', detail: `${sensed} ${failures(failing, status.sources.length)}`.trim() };
  }
  if (status.sky === 'blind') {
    const absence = status.unheardNodes?.length ? 'A node has never been heard.' : 'No source is connected.';
    return { state: 'blind', detail: failures(failing, status.sources.length) || absence };
  }
  return { state: 'clear', detail: `No drone sensed. ${counted(status.sources.length, 'source')} seeing.` };
}

function linkProblem({ state, status }: Link): string {
  if (state === 'connecting') return 'Connecting to the station.';
  if (state === 'logged-out') return 'Not logged in, so no alarm will show here.';
  return `No connection to the station${status ? ` since ${clockTime(status.timeSeconds)}` : ''}. Trying again.`;
}

function failures(failing: readonly Source[], sourceCount: number): string {
  const [first] = failing;
  if (!first) return '';
  if (failing.length === 1) return `${first.name}: ${reasonOf(first)}`;
  const names = failing.slice(0, 3).map(({ name }) => name);
  const more = failing.length > names.length ? ` and ${failing.length - names.length} more` : '';
  return `${failing.length} of ${sourceCount} sources cannot see: ${names.join(', ')}${more}.`;
}
