import type { VNode } from 'preact';
import type { Size } from '../parts/picture.js';
import { roundStep } from '../parts/ticks.js';
import type { Projection } from './projection.js';

const LONGEST_BAR_PIXELS = 110;

interface Props {
  readonly projection: Projection;
  readonly size: Size;
}

const barMetres = ({ pixelsPerMetre }: Projection): number => roundStep(LONGEST_BAR_PIXELS / pixelsPerMetre);

/** Each square is as wide as the scale bar. */
export function Grid({ projection, size: { width, height } }: Props): VNode {
  const step = barMetres(projection) * projection.pixelsPerMetre;
  const lines = (length: number): number[] =>
    Array.from({ length: Math.ceil(length / step) }, (_, index) => ((length / 2) % step) + index * step);
  const strokes = [...lines(width).map((x) => `M${x} 0V${height}`), ...lines(height).map((y) => `M0 ${y}H${width}`)];
  return <path class="grid" d={strokes.join('')} />;
}

export function ScaleBar({ projection, size }: Props): VNode {
  const metres = barMetres(projection);
  return (
    <g class="scale-bar" transform={`translate(14 ${size.height - 12})`}>
      <path d={`M0 -5V0H${metres * projection.pixelsPerMetre}V-5`} />
      <text x="5" y="-6">
        {metres < 1000 ? `${metres} m` : `${metres / 1000} km`}
      </text>
    </g>
  );
}

export function North(): VNode {
  return (
    <g class="north" transform="translate(22 12)">
      <path d="M0 0 7 20 0 15-7 20z" />
      <text y="33">N</text>
    </g>
  );
}
