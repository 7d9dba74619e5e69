// Decides which stored incident a sighting belongs to and when one ends. Commits each change, then tells of it.
import { randomUUID } from 'node:crypto';
import type { EventEmitter } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { BRIDGED_GAP_SECONDS } from '../../fusion/incidents.js';
import { steadySeconds, wallSeconds } from '../clock.js';
import type { Store } from '../store/store.js';
import type { Announcement, StationEvents, StationIncident } from '../types.js';
import { joined, partOf } from './joining.js';
import type { Sighting } from './lookout.js';
import { shiftIncident } from './shift.js';

/** How long an incident stays open for a witness that cannot be heard, and may still be seeing the drone. */
const HOLD_SECONDS = 120;

/** The time up to which all that a source sensed is known. */
export type HeardUpTo = (source: string | undefined) => number;

export class Ledger {
  private readonly open = new Map<string, StationIncident>();
  private lateSteadySeconds = steadySeconds();

  constructor(
    private readonly store: Store,
    private readonly events: EventEmitter<StationEvents>,
    private readonly heardUpTo: HeardUpTo,
  ) {
    for (const { acknowledgedSeconds: _, mark: __, media: ___, ...incident } of store.openIncidents()) {
      this.open.set(incident.id, incident);
      // The clock was set back while the station was down, so nothing tells how long ago this was.
      if (incident.endSeconds > wallSeconds() + BRIDGED_GAP_SECONDS) this.end(incident);
    }
  }

  /** The open incident that has sounded an alarm. There is one at most. */
  get alarm(): StationIncident | undefined {
    return [...this.open.values()].find(({ isLate }) => !isLate);
  }

  /** A sighting sounds an alarm only if its incident would still be open, had it come on time. */
  place(sighting: Sighting, alertedSeconds: number): void {
    if (wallSeconds() - sighting.incident.endSeconds > BRIDGED_GAP_SECONDS) this.placeLate(sighting);
    else this.placeLive(sighting, alertedSeconds);
  }

  endQuiet(): void {
    for (const incident of this.open.values()) if (this.isOver(incident)) this.end(incident);
  }

  endAll(): void {
    for (const incident of this.open.values()) this.end(incident);
  }

  /** Keeps open incidents on the wall clock when that is set. */
  shift(bySeconds: number): void {
    for (const incident of this.open.values()) this.commit(shiftIncident(incident, bySeconds));
  }

  private placeLive(sighting: Sighting, alertedSeconds: number): void {
    const { startSeconds, endSeconds } = sighting.incident;
    const held = this.alarm;
    if (held && startSeconds - held.endSeconds > BRIDGED_GAP_SECONDS && this.isOver(held)) this.end(held);
    if (this.alarm && startSeconds >= this.alarm.startSeconds) {
      this.extend(this.alarm, sighting);
      return;
    }
    const near = this.near(sighting);
    const host = this.alarm ?? near.findLast(({ state }) => state === 'open');
    const earlier = near.filter((other) => other.id !== host?.id && other.endSeconds <= endSeconds);
    const part = partOf(sighting, Math.max(...earlier.map((other) => other.endSeconds)), Infinity) ?? sighting;
    if (host && !host.isLate) this.extend(host, part);
    else this.extend({ ...(host ?? begun(part)), isLate: false, alertedSeconds }, part, 'opened');
  }

  /** Where it spans several incidents, each takes it up to the start of the next. */
  private placeLate(sighting: Sighting): void {
    this.lateSteadySeconds = steadySeconds();
    const near = this.near(sighting);
    const hosts = near.length > 0 ? near : [begun(sighting)];
    for (const [place, host] of hosts.entries()) {
      const part = partOf(
        sighting,
        place > 0 ? host.startSeconds : -Infinity,
        hosts[place + 1]?.startSeconds ?? Infinity,
      );
      if (part) this.extend(host, part);
    }
  }

  private near({ incident }: Sighting): StationIncident[] {
    return this.store.overlapping(
      incident.startSeconds - BRIDGED_GAP_SECONDS,
      incident.endSeconds + BRIDGED_GAP_SECONDS,
    );
  }

  private extend(host: StationIncident, sighting: Sighting, announce?: 'opened'): void {
    const incident = joined(host, sighting);
    if (announce || !isDeepStrictEqual(incident, this.open.get(host.id))) this.commit(incident, announce);
    this.store.addTrackPoints(host.id, sighting.cues);
  }

  private isOver({ endSeconds, isLate, witnesses }: StationIncident): boolean {
    const quietSeconds = wallSeconds() - endSeconds;
    if (quietSeconds <= BRIDGED_GAP_SECONDS) return false;
    if ((isLate ? steadySeconds() - this.lateSteadySeconds : quietSeconds) > HOLD_SECONDS) return true;
    // A witness that had lost the drone long before it fell silent holds nothing up.
    return witnesses.every(({ source, lastSeconds }) => this.heardUpTo(source) - lastSeconds > BRIDGED_GAP_SECONDS);
  }

  private end(incident: StationIncident): void {
    this.commit({ ...incident, state: 'ended' }, 'ended');
  }

  private commit(incident: StationIncident, announce?: Announcement['event']): void {
    const stored = this.store.save(incident, announce);
    if (incident.state === 'open') this.open.set(incident.id, incident);
    else this.open.delete(incident.id);
    this.events.emit('incident', announce ?? 'updated', stored);
  }
}

function begun({ incident }: Sighting): StationIncident {
  return { ...incident, id: randomUUID(), state: 'open', isLate: true, bearings: [], position: undefined };
}
