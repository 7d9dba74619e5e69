import { useLayoutEffect, useRef } from 'preact/hooks';
import { soundBlind, startAlarm } from './siren.js';
import type { Sky } from './sky.js';

export function useSounds(state: Sky['state'], isSounding: boolean): void {
  useLayoutEffect(() => (isSounding ? startAlarm() : undefined), [isSounding]);

  const previous = useRef(state);
  useLayoutEffect(() => {
    if (state === 'blind' && previous.current !== 'blind') soundBlind();
    previous.current = state;
  }, [state]);
}
