import type { RefObject } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { type ViewListener, watchSource } from '../station/live-feed.js';

const STALE_MS = 3000;

export type Freshness = 'waiting' | 'fresh' | 'stale';

/** Says whether it showed the view. */
type Show = (...view: Parameters<ViewListener>) => boolean | Promise<boolean>;

/** Feeds the `show` of the first render while the element is near the screen. */
export function useViews(name: string, element: RefObject<Element | null>, show: Show): Freshness {
  const [freshness, setFreshness] = useState<Freshness>('waiting');
  useEffect(() => {
    let stop: (() => void) | undefined;
    let timer: number | undefined;
    const take: ViewListener = async (header, jpeg) => {
      if (!(await show(header, jpeg))) return;
      setFreshness('fresh');
      clearTimeout(timer);
      timer = window.setTimeout(() => setFreshness('stale'), STALE_MS);
    };
    const observer = new IntersectionObserver(
      (entries) => {
        stop?.();
        stop = entries.at(-1)!.isIntersecting ? watchSource(name, take) : undefined;
      },
      { rootMargin: '25%' },
    );
    observer.observe(element.current!);
    return (): void => {
      observer.disconnect();
      clearTimeout(timer);
      stop?.();
    };
  }, [name]);
  return freshness;
}
