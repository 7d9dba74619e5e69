import { useLayoutEffect } from 'preact/hooks';
import { SHAPES } from '../parts/shape.js';
import { station } from '../station/connection.js';
import { useObserved } from '../station/observable.js';
import type { Sky } from './sky.js';

const SIGNS = {
  clear: { words: '● Clear', colour: '#1f9d61' },
  drone: { words: '▲ DRONE', colour: '#e0271b' },
  blind: { words: '■ BLIND', colour: '#e5a400' },
};

/** Puts the state in the tab's title and icon. */
export function useTabSign(state: Sky['state'], waitingCount: number): void {
  const name = useObserved(station.link).status?.name ?? 'Lapwing';
  const { words, colour } = SIGNS[state];
  useLayoutEffect(() => {
    document.title = `${words}${waitingCount > 0 ? ` (${waitingCount})` : ''} · ${name}`;
  }, [words, waitingCount, name]);
  useLayoutEffect(() => {
    const path = `<path fill="${colour}" fill-rule="evenodd" d="${SHAPES[state]}"/>`;
    const picture = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">${path}</svg>`;
    document.querySelector<HTMLLinkElement>('link[rel=icon]')!.href =
      `data:image/svg+xml,${encodeURIComponent(picture)}`;
  }, [state, colour]);
}
