// What the three kinds of output have in common.
import { createHash } from 'node:crypto';
import type { Announcement, StationIncident, StationStatus } from '../types.js';

export interface Present {
  readonly nowSeconds: number;
  readonly status: StationStatus;
  /** The open incidents that are not late. */
  readonly alarms: readonly StationIncident[];
}

export interface Delivery extends Announcement {
  /** The incident as it stands now, which may be well after the announcement. */
  readonly latest: StationIncident;
}

/** The receiver is up, and turned an alert down in a way that may be about that alert alone. */
export class Rejection extends Error {}

/** One connection to a receiver. After any failure it is destroyed, and another is made. */
export interface Link {
  /** Brings the receiver's picture of the present up to date. Called first, and about once a second. */
  refresh?(present: Present): Promise<void>;
  deliver(delivery: Delivery, present: Present): Promise<void>;
  /** Says goodbye. */
  end?(): Promise<void>;
  destroy(): void;
}

/** Well over the 10 s of quiet after which an incident ends. */
const LATE_SECONDS = 30;

/** Whether it is no longer news, because its evidence came late or its announcement was held up. */
export function isOldNews({ isLate, endSeconds }: StationIncident, nowSeconds: number): boolean {
  return isLate || nowSeconds - endSeconds > LATE_SECONDS;
}

/** A name as an id that is safe in a topic. Names that differ keep different ids. */
export function idOf(name: string): string {
  const safe = name.replace(/[^A-Za-z0-9_-]+/g, '_').slice(0, 48);
  return safe === name ? name : `${safe}-${digestOf(name).slice(0, 6)}`;
}

export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
