import type { Bearing, Position } from '../../core/bearing.js';

export function locate(_bearings: readonly Bearing[]): Position | undefined {
  return undefined;
}
