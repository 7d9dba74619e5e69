// The one setting that trades missed drones against false alarms, for every sensor and for their fusion.
import { logit, sigmoid } from './numbers.js';

/** From 0, for the fewest false alarms, to 1, for the fewest missed drones. */
export const DEFAULT_SENSITIVITY = 0.5;
const WIDEST_SHIFT_LOG_ODDS = 2;

/** The score that an alarm asks for, given what it asks for by default. */
export function barAt(sensitivity: number | undefined, usualBar: number): number {
  if (sensitivity === undefined || sensitivity === DEFAULT_SENSITIVITY) return usualBar;
  return sigmoid(logit(usualBar) + WIDEST_SHIFT_LOG_ODDS * (1 - sensitivity / DEFAULT_SENSITIVITY));
}
