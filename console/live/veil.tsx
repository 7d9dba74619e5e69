import type { VNode } from 'preact';
import { Shape } from '../parts/shape.js';
import { reasonOf, type Source } from '../station/sources.js';
import type { Freshness } from './use-views.js';

/** Covers a view that is not live, so that an old picture never passes for an empty sky. */
export function Veil({ source, freshness }: { readonly source: Source; readonly freshness: Freshness }): VNode | null {
  const reason = reasonOf(source);
  if (reason !== undefined) {
    return (
      <p class="veil blind">
        <Shape of="blind" />
        <span>{reason}</span>
      </p>
    );
  }
  if (freshness === 'fresh') return null;
  return (
    <p class="veil">{source.node ? `Watched on ${source.node}, with no live view` : 'Waiting for the live view'}</p>
  );
}
