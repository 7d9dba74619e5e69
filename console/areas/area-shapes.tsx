import type { VNode } from 'preact';
import type { Area } from '../../src/station/types.js';
import './areas.css';

interface Props {
  readonly areas: readonly Area[];
  readonly selected?: number | undefined;
}

export function AreaShapes({ areas, selected }: Props): VNode {
  return (
    <svg class="area-shapes" viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
      {areas.map(({ kind, points }, index) => (
        <polygon
          key={index}
          class={kind}
          data-selected={index === selected}
          points={points.map(({ x, y }) => `${x},${y}`).join(' ')}
        />
      ))}
    </svg>
  );
}
