import type { StationStatus } from './types.js';

/** Whether the station can vouch for a clear sky. */
export function isWatched({ sources, unheardNodes }: Pick<StationStatus, 'sources' | 'unheardNodes'>): boolean {
  return sources.length > 0 && !unheardNodes?.length && sources.every(({ status }) => status === 'seeing');
}
