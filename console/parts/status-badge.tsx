import type { VNode } from 'preact';
import type { Source } from '../station/sources.js';
import { Shape } from './shape.js';

const WORDS = { seeing: 'Seeing', starting: 'Starting', blind: 'Blind', ended: 'Ended', unknown: 'Unknown' };

export function StatusBadge({ status }: Pick<Source, 'status'>): VNode {
  const tone = status === 'seeing' ? 'clear' : 'blind';
  return (
    <span class={`badge ${tone}`}>
      <Shape of={tone} />
      {WORDS[status]}
    </span>
  );
}
