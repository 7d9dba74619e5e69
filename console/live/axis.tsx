import type { VNode } from 'preact';
import { percent, ticksBetween } from '../parts/ticks.js';

interface Props {
  readonly side: 'left' | 'bottom';
  readonly low: number;
  readonly high: number;
  readonly unit: string;
}

export function Axis({ side, low, high, unit }: Props): VNode {
  return (
    <div class={`axis ${side}`} role="img" aria-label={`From ${figure(low)} to ${figure(high)} ${unit}`}>
      {ticksBetween(low, high, 3).map((tick) => (
        <span key={tick} style={{ '--at': percent((tick - low) / (high - low)) }}>
          {figure(tick)}
        </span>
      ))}
      <b>{unit}</b>
    </div>
  );
}

const figure = (value: number): number => Number(value.toPrecision(8));
