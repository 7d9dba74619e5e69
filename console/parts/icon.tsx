import type { VNode } from 'preact';

const SPEAKER = 'M3 9.5v5h4l5 4v-13l-5 4z';
const STROKES = {
  live: 'M3 4h8v7H3zM15 4h6v7h-6zM3 15h6v5H3zM13 15h8v5h-8z',
  incidents: 'M9 6h12M9 12h12M9 18h12M4 6h.5M4 12h.5M4 18h.5',
  plan: 'M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14',
  health: 'M2 12h5l3-7 4 14 3-7h5',
  analyse: 'M12 16V4M7 9l5-5 5 5M4 15v5h16v-5',
  download: 'M12 4v12M7 11l5 5 5-5M4 17v3h16v-3',
  thermal: 'M10 14V5a2 2 0 0 1 4 0v9a4 4 0 1 1-4 0zM17 6h3M17 10h3',
  visible: 'M3 7h12v10H3zM15 11l6-3v8l-6-3',
  audio: 'M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5 11a7 7 0 0 0 14 0M12 18v3',
  rf: 'M12 10v11M8.5 6.5a5 5 0 0 0 0 7M15.5 6.5a5 5 0 0 1 0 7M5.5 3.5a9 9 0 0 0 0 13M18.5 3.5a9 9 0 0 1 0 13',
  sound: `${SPEAKER}M16 9a4 4 0 0 1 0 6M19 6a8.5 8.5 0 0 1 0 12`,
  muted: `${SPEAKER}M16 9.5l5 5M21 9.5l-5 5`,
  theme: 'M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z',
  leave: 'M10 4H4v16h6M10 12h11M17 8l4 4-4 4',
  warning: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 7.5v5M12 16v.3',
  check: 'M4 12.5l5 5L20 6.5',
  cross: 'M6 6l12 12M18 6 6 18',
  plus: 'M12 5v14M5 12h14',
  minus: 'M5 12h14',
  back: 'M15 5l-7 7 7 7',
  forward: 'M9 5l7 7-7 7',
};

export type IconName = keyof typeof STROKES;

export function Icon({ name }: { readonly name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={STROKES[name]} />
    </svg>
  );
}
