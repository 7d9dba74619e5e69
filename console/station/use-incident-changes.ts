import { useLayoutEffect, useState } from 'preact/hooks';
import { station } from './connection.js';

const SETTLE_MS = 700;

/** Rises when that incident changes, or any. An open one changes many times a second, so changes are gathered. */
export function useIncidentChanges(id?: string): number {
  const [count, setCount] = useState(0);
  useLayoutEffect(() => {
    let timer: number | undefined;
    let isOwed = false;
    const announce = (): void => {
      timer = isOwed ? window.setTimeout(announce, SETTLE_MS) : undefined;
      if (isOwed) setCount((old) => old + 1);
      isOwed = false;
    };
    const stop = station.onIncident(({ incident }) => {
      if (id !== undefined && incident.id !== id) return;
      isOwed = true;
      if (timer === undefined) announce();
    });
    return (): void => {
      stop();
      clearTimeout(timer);
    };
  }, [id]);
  return count;
}
