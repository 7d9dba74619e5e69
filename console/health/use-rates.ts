import { useRef } from 'preact/hooks';
import type { StatusReply } from '../../src/station/http/wire.js';

const WINDOW_SECONDS = 5;

/** How many frames or chunks a source has read each second, of late. Unknown at first, and after a restart. */
export function useRates(status: StatusReply | undefined): (name: string) => number | undefined {
  const recent = useRef<StatusReply[]>([]);
  if (status && recent.current.at(-1) !== status) {
    recent.current = [...recent.current.filter((old) => status.timeSeconds - old.timeSeconds < WINDOW_SECONDS), status];
  }
  const [first, last] = [recent.current[0], recent.current.at(-1)];
  return (name) => {
    const [before, now] = [first, last].map((each) => each?.sources.find((source) => source.name === name)?.readCount);
    if (before === undefined || now === undefined || now < before) return undefined;
    const seconds = last!.timeSeconds - first!.timeSeconds;
    return seconds > 0.9 ? (now - before) / seconds : undefined;
  };
}
